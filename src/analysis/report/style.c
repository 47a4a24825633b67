/* The page's style sheet. */
#include "analysis/report/page.h"

const char xb_page_style[] =
    /* Text */
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2128;background:#fff;overflow-wrap:anywhere}\n"
    "body{max-width:1200px;margin:auto;padding:0 16px 40px}\n"
    "header{display:flex;flex-wrap:wrap;gap:0 16px;align-items:baseline;margin-top:14px}\n"
    "h1{margin:0;font-size:24px} h2{font-size:19px} h3{font-size:15px;margin:1.1em 0 .3em}\n"
    "p,figcaption,small{color:#57606a} p{margin:.3em 0 .7em} a,a small{color:#0b5cad}\n"
    ".bad{color:#b42318;font-weight:600}\n"
    /* Machines' colours */
    ".s0{--c:#6e7781}.s1{--c:#0072b2}.s2{--c:#d55e00}.s3{--c:#00875f}.s4{--c:#b8588e}.s5{--c:#c99700}\n"
    ".s6{--c:#56b4e9}.s7{--c:#5d3a9b}.s8{--c:#7a4b2a}\n"
    ".key:before{content:'';font-size:0;vertical-align:5px;border:5px solid var(--c);border-radius:2px;"
    "margin-right:6px}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:0 18px} summary>.key:not(:first-child){margin-left:10px}\n"
    /* Findings and contents */
    ".panel{border:1px solid #d0d7de;border-radius:8px;padding:10px 16px;margin:10px 0}\n"
    ".panel h2{margin:0 0 6px;font-size:13px;color:#57606a} .panel p:last-child{margin-bottom:0}\n"
    ".panel details{border:0;padding:0} .lead,.duel{color:inherit;line-height:1.3}\n"
    ".lead{font-size:20px;margin:0 0 10px} .duel{font-size:17px}\n"
    ".pairs{display:grid;grid-template-columns:fit-content(36%) minmax(0,1fr);gap:4px 14px;align-items:baseline}\n"
    ".verdict{font-size:12px;padding:2px 8px;border-radius:9px;white-space:nowrap;text-align:center}\n"
    ".verdict{color:#fff;background:#b42318;print-color-adjust:exact} .VALID{background:#1a7f37}\n"
    "nav{display:flex;flex-wrap:wrap;gap:2px 16px;margin:16px 0}\n"
    /* Folds */
    "details{border-top:1px solid #eaeef2;padding:5px 0} details details details{margin-left:14px}\n"
    "summary{cursor:pointer} summary h2{display:inline} .section{border-color:#d0d7de;padding:10px 0}\n"
    /* Tables */
    ".scroll{overflow:auto;max-height:80vh} table{border-collapse:collapse;font-size:14px;overflow-wrap:normal}\n"
    "th,td{padding:3px 9px;text-align:left;border-bottom:1px solid #eaeef2;vertical-align:top}\n"
    "th{position:sticky;top:0;background:#fff} .t{min-width:9em;overflow-wrap:anywhere}\n"
    ".n{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    ".dense{white-space:nowrap;font-size:13px} .dense td,.dense th{padding:3px 6px} "
    ".w{white-space:normal;min-width:9em}\n"
    /* Bars */
    ".bars{display:grid;gap:3px 10px;align-items:center;font-size:14px;line-height:1.25} .own{font-weight:600}\n"
    ".bars{grid-template-columns:minmax(0,6fr) minmax(0,7fr) 6.6em 8.6em}\n"
    ".families{grid-template-columns:8.4em minmax(0,1fr) 6.6em 8.6em}\n"
    ".cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(480px,100%),1fr));gap:10px 28px}\n"
    ".cards .bars{grid-template-columns:minmax(0,6fr) minmax(0,5fr) 6.2em 4.4em;font-size:13px;gap:2px 8px}\n"
    ".cards figcaption,.panel figcaption{color:inherit;font-size:14px;margin-bottom:3px}\n"
    "#efficiencies svg{background:#eaeef2;border-radius:2px}\n"
    /* Charts */
    "figure{margin:0} figcaption{font-size:13px} svg{display:block;width:100%;font-size:12px} text{fill:#57606a}\n"
    ".rows{display:grid;grid-template-columns:minmax(0,2fr) minmax(0,3fr);font-size:13px;margin-bottom:10px}\n"
    ".rows>*{border-top:1px solid #eaeef2;padding:3px 0} .rows>div{padding-right:12px}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(320px,100%),1fr));gap:12px;margin:8px 0}\n"
    ".mark{fill:var(--c)} .dot{fill:var(--c);opacity:.45} .ink{fill:#1c2128} .rule{stroke:#e1e6eb}\n"
    ".line{stroke:var(--c);fill:none;stroke-width:1.5} .dashed{stroke-dasharray:5 4}\n"
    ".whisker{stroke:#000;stroke-width:2} .leader{stroke:#8c959f;stroke-width:.6;fill:none}\n"
    ".wide{font-size:13px} .narrow{display:none;max-width:520px}\n"
    /* Narrow screens */
    "@media(max-width:800px){.wide{display:none} .narrow{display:block}}\n"
    "@media(max-width:640px){\n"
    ".rows,.pairs{grid-template-columns:minmax(0,1fr);gap:2px} .rows svg{border:0} .pairs>.key{font-weight:600}\n"
    ".verdict{justify-self:start} .panel{padding:10px} .lead{font-size:17px} .who{grid-column:1/-1;margin-top:4px}\n"
    ".bars{grid-template-columns:minmax(0,1fr) 6.2em 7.8em;gap:1px 6px;font-size:13px}\n"
    ".cards .bars{grid-template-columns:minmax(0,1fr) 6.2em 4.4em;gap:1px 6px}}\n";
