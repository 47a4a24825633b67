"""A Spack recipe. docs/installing.md shows how to use it."""

from spack_repo.builtin.build_systems.makefile import MakefilePackage

from spack.package import depends_on, license, variant, version


class Xbench(MakefilePackage):
    """Validated benchmarks of memory-bound kernels on CUDA, HIP, OpenCL and the CPU."""

    # There is no download site: it is built from a source tree, with `spack dev-build`.
    has_code = False

    license("BSD-3-Clause")

    version("0.2.0")

    # Kernels are compiled when they run, so no GPU architecture is chosen here.
    variant("cuda", default=False, description="The CUDA backend")
    variant("rocm", default=False, description="The HIP backend")
    variant("opencl", default=False, description="The OpenCL backend")
    variant("sycl", default=False, description="The SYCL backend")
    variant("mpi", default=True, description="Several ranks")
    variant("netcdf", default=False, description="ICON grid files")
    variant("hwloc", default=True, description="Ranks take the GPUs near their CPUs")

    depends_on("c", type="build")
    depends_on("cxx", when="+sycl", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("cjson@1.7.13:")
    depends_on("cuda", when="+cuda")
    depends_on("hip+rocm", when="+rocm")
    depends_on("opencl-c-headers", when="+opencl", type="build")
    depends_on("intel-oneapi-compilers", when="+sycl")
    depends_on("mpi@3:", when="+mpi")
    depends_on("netcdf-c", when="+netcdf")
    depends_on("hwloc@2", when="+hwloc")

    # The types are quoted because Spack also runs on Python 3.6.
    @property
    def build_targets(self) -> "list[str]":
        spec = self.spec
        names = ("CUDA", "OPENCL", "SYCL", "MPI", "NETCDF", "HWLOC")
        switches = {"HIP": "rocm", **{name: name.lower() for name in names}}
        settings = [f"{name}={int(spec.satisfies('+' + option))}" for name, option in switches.items()]
        settings.append("CPU_FLAGS=")  # Spack's wrapper gives the target
        homes = {"CUDA_HOME": "cuda", "ROCM_PATH": "hip", "NETCDF_HOME": "netcdf-c", "HWLOC_HOME": "hwloc"}
        for name, package in homes.items():
            if package in spec:
                settings.append(f"{name}={spec[package].prefix}")
        if spec.satisfies("+opencl"):
            settings.append(f"OPENCL_INCLUDE={spec['opencl-c-headers'].prefix.include}")
        if spec.satisfies("+sycl"):
            settings.append(f"SYCL_HOME={spec['intel-oneapi-compilers'].prefix.compiler.latest}")
        if spec.satisfies("+mpi"):
            settings.append(f"MPICC={spec['mpi'].mpicc}")
        return settings

    @property
    def install_targets(self) -> "list[str]":
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]
