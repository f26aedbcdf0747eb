export function splitModel(model: string): { providerID: string; modelID: string } {
  const [providerID = "", ...rest] = model.split("/");
  return { providerID, modelID: rest.join("/") };
}

/** A catalogue lists a provider's region or account beside its keys, any one of which will do. */
export function keysAmong(names: string[]): string[] {
  const keys = names.filter((name) => /KEY|TOKEN|SECRET|_PAT$/.test(name));
  return keys.length > 0 ? keys : names;
}
