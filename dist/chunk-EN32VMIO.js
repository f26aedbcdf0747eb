import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
function r(e){return e.loadName??e.name}function n(e){return"problems"in e}function i(e){return"case_id"in e?`${e.skill}/${e.case_id}`:`${e.skill.name}/${e.id}`}export{r as a,n as b,i as c};
