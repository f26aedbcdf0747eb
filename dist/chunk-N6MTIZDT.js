import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var t=class extends AggregateError{name="OpenCodeHarnessError";stages;constructor(r,s){let a=r.map(({error:e})=>e);super(a,r.map(({stage:e,error:n})=>`[${e}] ${n.message}`).join(`
`),{cause:a[0]}),this.stages=r.map(({stage:e})=>e),Object.defineProperty(this,"vitestEvalsRun",{value:s,writable:!0,configurable:!0})}};export{t as a};
