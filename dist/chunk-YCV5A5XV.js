import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a,b,c}from"./chunk-QICFOIQJ.js";import"./chunk-CICFVE4B.js";import"./chunk-O53MLXMY.js";import"./chunk-E2LZ45UP.js";import"./chunk-BWZDXOX6.js";import"./chunk-7SUFPW6A.js";export{a as parseReportRequests,c as writeHtmlReport,b as writeReportFiles};
