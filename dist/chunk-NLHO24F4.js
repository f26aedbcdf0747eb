import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as k}from"./chunk-UXER73AV.js";import{a as w}from"./chunk-4TQNOMKP.js";import{a as d,b as g}from"./chunk-A5X2ZTH5.js";import{e as $}from"./chunk-PIZXVV7H.js";import{e as m,g as p}from"./chunk-CICFVE4B.js";import"./chunk-O53MLXMY.js";import{h as u}from"./chunk-E2LZ45UP.js";import"./chunk-BWZDXOX6.js";import{a as f,c as l,e as h}from"./chunk-7SUFPW6A.js";var y=l((O,S)=>{S.exports=f("node:fs")});var v=l((_,x)=>{x.exports=f("node:path")});var n=h(y(),1),r=h(v(),1);var E="# Written by `eval-harness hook install`.",s=".before-eval-harness";async function F(e){let t=await b(e),o=t+s;if(i(t)&&!H(t)){if(i(o)){let a="A hook that was kept earlier is in the way of keeping the present one.";throw new u({file:o,message:a,fix:`Merge it into ${t} or delete it, then install again.`})}(0,n.renameSync)(t,o)}return p(t,R(N(o))),(0,n.chmodSync)(t,493),`Installed ${t}.${i(o)?` The earlier hook runs first, from ${o}.`:""}`}async function G(e){let t=await b(e);return H(t)?i(t+s)?((0,n.renameSync)(t+s,t),`Put the earlier hook back at ${t}.`):((0,n.rmSync)(t),`Removed ${t}.`):`${t} is not a hook of eval-harness, so nothing was changed.`}async function b(e){let t=async(...A)=>(await g(e.cwd,A,e)).toString().trimEnd(),o=await t("rev-parse","--show-toplevel"),{stdout:a}=await d(o,["config","--type=path","--get-all","core.hooksPath"],e),c=a.toString().trimEnd().split(`
`).at(-2),P=c?(0,r.resolve)(o,c):(0,r.resolve)(e.cwd,await t("rev-parse","--git-common-dir"),"hooks");return(0,r.join)(P,"pre-push")}function N(e){let t=i(e)&&!(0,n.lstatSync)(e).isSymbolicLink()?I(e):"",o=/^#! *((?:\/\S*\/env +|\/\S*\/)(?:ba|da)?sh(?: +-\w+)?) *\n/.exec(t)?.[1];return o&&!t.includes("BASH_SOURCE")?`${o} -c '. "$0${s}"' "$0"`:`"$0${s}"`}function R(e){let[t,o]=[process.execPath,(0,r.join)(k(),"dist","cli.js")].map(w);return`#!/bin/sh
${E}
refs=$(cat)
pushed() { [ -z "$refs" ] || printf '%s\\n' "$refs"; }

if [ -x "$0${s}" ]; then
  pushed | ${e} "$@" || exit $?
fi

if [ -n "$EVAL_HARNESS_BIN" ]; then
  set -- "$EVAL_HARNESS_BIN"
elif [ -x ${t} ] && [ -f ${o} ]; then
  set -- ${t} ${o}
else
  set -- eval-harness
fi
pushed | "$@" hook pre-push
`}function H(e){return I(e).includes(E)}function I(e){return $(e)?.isFile()?m(e,Number.POSITIVE_INFINITY):""}function i(e){return(0,n.lstatSync)(e,{throwIfNoEntry:!1})!==void 0}export{F as installHook,G as uninstallHook};
