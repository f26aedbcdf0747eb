import { BlockList, isIP } from "node:net";
import type { Environment } from "../../model/host.ts";

/** IANA's special-purpose ranges, and the address at which Azure serves its machines' secrets. */
const RESERVED_V4 = subnets(
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24",
  "192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3",
);
const GLOBAL_V6 = subnets("2000::/3");
const RESERVED_V6 = subnets("2001::/23 2001:db8::/32 2002::/16 3fff::/20");
/** On a network without IPv4, every IPv4 host has such an address. */
const NAT64 = /^\[64:ff9b::(\w+):(\w+)\]$/;

function subnets(...lines: string[]): BlockList {
  const list = new BlockList();
  for (const [address = "", bits] of lines.flatMap((line) => line.split(" ")).map((range) => range.split("/"))) {
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

function familyOf(address: string) {
  return address.includes(":") ? "ipv6" : "ipv4";
}

export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !RESERVED_V4.check(address);
  if (isIP(address) === 0 || address.includes("%")) return false;
  const [, high, low] = NAT64.exec(new URL(`http://[${address}]`).hostname) ?? [];
  if (high && low) return isPublicAddress(new URL(`http://0x${high}${low.padStart(4, "0")}`).hostname);
  return GLOBAL_V6.check(address, "ipv6") && !RESERVED_V6.check(address, "ipv6");
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}

export function nameOf({ hostname }: URL): string {
  return hostname.replace(/^\[|[\].]$/g, "");
}

/** `host:port`, as a list names it. */
export function endpointOf(url: URL): string {
  return `${url.hostname.replace(/\.$/, "")}:${portOf(url)}`;
}

/** Which addresses of this host may be reached. Only one that is named with its port, or is a registry, may be private. */
export function reachOf(url: URL, hosts: readonly string[], registries: readonly string[]): "none" | "public" | "any" {
  const [name, endpoint] = [nameOf(url), endpointOf(url)];
  if (hosts.includes(endpoint)) return "any";
  if (!hosts.some((host) => host === name || (host.startsWith("*") && name.endsWith(host.slice(1))))) return "none";
  return registries.includes(endpoint) ? "any" : "public";
}

/** The machine's own proxy for this address, as curl reads the variables. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const variable = (name: string) => env[`${name}_proxy`] || env[`${name.toUpperCase()}_PROXY`];
  const proxy = variable(url.protocol.slice(0, -1)) || variable("all");
  const name = nameOf(url);
  const exempts = (entry: string) => {
    if (/^[\d.]+\/([12]?\d|3[0-2])$/.test(entry)) return isIP(name) === 4 && subnets(entry).check(name);
    const suffix = `.${entry.replace(/^\*?\./, "")}`;
    return entry === "*" || [name, endpointOf(url)].some((form) => `.${form}`.endsWith(suffix));
  };
  const exemptions = (variable("no") ?? "").toLowerCase().split(/[\s,]+/);
  if (!proxy || exemptions.some(exempts)) return undefined;
  const address = new URL(proxy.includes("://") ? proxy : `http://${proxy}`);
  if (/^https?:$/.test(address.protocol)) return address;
  throw new Error(`This machine's proxy speaks ${address.protocol.slice(0, -1)}, so it needs \`network: host\`.`);
}
