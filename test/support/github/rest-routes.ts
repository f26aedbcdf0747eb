import { ACTIONS_ROUTES } from "./routes-actions.ts";
import { GIT_ROUTES } from "./routes-git.ts";
import { PULL_ROUTES } from "./routes-pulls.ts";

export const ROUTES = { ...PULL_ROUTES, ...ACTIONS_ROUTES, ...GIT_ROUTES };
