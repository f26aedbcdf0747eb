import { dayIn } from "../../src/store/calendar.ts";

const hoursPastNoon = new Date().getUTCHours() - 12;

/** A zone in which it is about noon, so that no budget's day ends during a test. `Etc/GMT+1` is behind UTC. */
export const MIDDAY = { EVAL_BUDGET_TZ: `Etc/GMT${hoursPastNoon < 0 ? "" : "+"}${hoursPastNoon}` };

export const TODAY = dayIn(MIDDAY.EVAL_BUDGET_TZ);
