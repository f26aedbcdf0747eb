import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Environment } from "../../model/host.ts";
import { isWithin, realPath } from "../files.ts";
import { type Access, type AccessRule, accessTo, type FileView, simplifyView } from "./view.ts";

/** The part of this machine that an agent may use: its programs, and none of its secrets. */
export interface HostShare {
  view: FileView;
  variables: Record<string, string>;
}

export const SYSTEM_FOLDERS = "/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /snap /nix/store /var/lib/dpkg".split(
  " ",
);

/** Links into `/run` on many hosts. */
const RESOLVER_FILE = "/etc/resolv.conf";

const SYSTEM_SECRETS = [
  ...["shadow", "shadow-", "gshadow", "gshadow-", "ssh", "ssl/private", "sudoers.d"].map((name) => `/etc/${name}`),
  ...["environment", "opencode", "docker", "kubernetes", "apt/auth.conf.d"].map((name) => `/etc/${name}`),
  ...["/proc", "/run", "/var/run"],
];

const HOME_SECRETS = [
  ...[".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".config", ".claude", ".codex", ".opencode", ".agents"],
  ...[".netrc", ".npmrc", ".pypirc", ".git-credentials", ".claude.json", ".local/share/opencode"],
  ...[".cargo/credentials", ".cargo/credentials.toml", ".m2/settings.xml", ".gem/credentials"],
];

/** Variables that name a credential file, or a folder or file through which a job is steered. */
const SECRET_PATH_VARIABLE =
  /^(GITHUB_(WORKSPACE|ENV|PATH|OUTPUT|STATE|STEP_SUMMARY|EVENT_PATH|ACTION_PATH)|RUNNER_(TEMP|WORKSPACE)|KUBECONFIG|DOCKER_CONFIG|OPENCODE_CONFIG(_DIR)?|.*(CREDENTIALS?|(AUTH|CREDENTIALS?|TOKEN|KEY)_FILE))$/;

/** Where version managers keep toolchains below HOME, and the variable that says so once HOME is another folder. */
const TOOLCHAIN_HOMES: Record<string, string | undefined> = {
  ".nvm": "NVM_DIR",
  ".pyenv": "PYENV_ROOT",
  ".rbenv": "RBENV_ROOT",
  ".rustup": "RUSTUP_HOME",
  ".asdf": "ASDF_DATA_DIR",
  ".volta": "VOLTA_HOME",
  ".local/share/mise": "MISE_DATA_DIR",
  ".sdkman/candidates": undefined,
  ".local/lib": undefined,
  ".local/pipx": undefined,
  ".local/share/pipx": undefined,
  ".local/share/uv/python": undefined,
  ".local/share/uv/tools": undefined,
};

const TOOLCHAIN_VARIABLE =
  /^(LANG|LC_\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|GOROOT|DOTNET_ROOT|(PYENV|RBENV)_VERSION|RUSTUP_TOOLCHAIN)$/;

const CERTIFICATE_VARIABLE = /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/;
export const NETWORK_VARIABLE = new RegExp(`^(HTTPS?|ALL|NO)_PROXY$|${CERTIFICATE_VARIABLE.source}`, "i");

export function pickVariables(env: Environment, ...names: RegExp[]): Record<string, string> {
  const isWanted = (name: string) => names.some((pattern) => pattern.test(name));
  const picked = Object.entries(env).flatMap(([name, value]) => (value && isWanted(name) ? [[name, value]] : []));
  return Object.fromEntries(picked);
}

/**
 * A confined agent sees only system folders and toolchains. Without confinement the view is all but the secrets,
 * and binds OpenCode's file tools alone.
 */
export function shareHost(env: Environment, privatePaths: readonly string[], confined: boolean): HostShare {
  const home = env.HOME ? realPath(env.HOME) : undefined;
  const secrets = rulesFor([...privatePaths, ...secretPaths(env, home)], "none").filter(({ path }) => path !== "/");
  // A project at or above HOME must not take the toolchains there with it.
  const isSecret = (path: string) =>
    secrets.some((rule) => isWithin(rule.path, path) && !(home && isWithin(rule.path, home)));
  const searchPath = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const managers = toolchainHomes(env, home);
  const programFolders = rulesFor(searchPath, "read").map(({ path }) => path);
  const toolchains = [
    ...programFolders.map((folder) => toolchainOf(folder, home)),
    ...managers.folders,
    ...Object.values(pickVariables(env, CERTIFICATE_VARIABLE)),
  ];
  const shared = rulesFor(toolchains, "read").filter(({ path }) => !isSecret(path) && !(home && isWithin(path, home)));

  const view = simplifyView(
    confined
      ? [...rulesFor([...SYSTEM_FOLDERS, RESOLVER_FILE], "read"), ...shared, ...rulesFor([home], "none"), ...secrets]
      : [{ path: "/", access: "write" }, ...secrets],
  );
  const visible = new Set(programFolders.filter((folder) => accessTo(view, folder) !== "none"));
  const network = Object.entries(pickVariables(env, NETWORK_VARIABLE)).filter(([, value]) => !value.includes("@"));
  const variables = {
    ...pickVariables(env, TOOLCHAIN_VARIABLE),
    ...Object.fromEntries(network),
    ...managers.variables,
  };
  return { view, variables: { ...variables, PATH: [...visible].join(delimiter) } };
}

/** Leaves out what is not there or cannot be reached. */
function rulesFor(paths: readonly (string | undefined)[], access: Access): AccessRule[] {
  return paths.flatMap((path) => {
    const real = path && isAbsolute(path) && existsSync(path) ? realPath(path) : undefined;
    return real ? [{ path: real, access }] : [];
  });
}

function secretPaths(env: Environment, home: string | undefined): string[] {
  const inHome = home ? HOME_SECRETS.map((name) => join(home, name)) : [];
  const xdgFolders = Object.values(pickVariables(env, /^XDG_(CONFIG|DATA)_HOME$/));
  const inXdgFolders = xdgFolders.map((dir) => join(dir, "opencode"));
  // A self-hosted runner keeps its own registration two levels above its temporary folder.
  const runner = env.RUNNER_TEMP ? [join(env.RUNNER_TEMP, "../..")] : [];
  const registration = runner.flatMap((dir) => [join(dir, ".credentials"), join(dir, ".credentials_rsaparams")]);
  const named = Object.values(pickVariables(env, SECRET_PATH_VARIABLE));
  return [...SYSTEM_SECRETS, ...inHome, ...inXdgFolders, ...registration, ...named];
}

function toolchainHomes(env: Environment, home: string | undefined) {
  const found = Object.entries(TOOLCHAIN_HOMES).flatMap(([folder, variable]) => {
    const candidate = (variable && env[variable]) || (home && join(home, folder));
    return rulesFor([candidate], "read").map(({ path }) => ({ path, variable }));
  });
  const variables = Object.fromEntries(found.flatMap(({ path, variable }) => (variable ? [[variable, path]] : [])));
  return { folders: found.map(({ path }) => path), variables };
}

/** A `bin` folder's programs need the libraries beside it. A project or a home that merely has a `bin` is not shared. */
function toolchainOf(programFolder: string, home: string | undefined): string {
  const prefix = dirname(programFolder);
  if (basename(prefix) === "node_modules") return prefix;
  const has = (name: string) => existsSync(join(prefix, name));
  const isPersonal = prefix === "/" || basename(prefix) === ".local" || (home !== undefined && isWithin(prefix, home));
  const isInstallation = has("Cellar") || (["lib", "libexec", "pkg"].some(has) && !has(".git"));
  return /^s?bin$/.test(basename(programFolder)) && isInstallation && !isPersonal ? prefix : programFolder;
}
