import { created, found, ok, paged, Rejection } from "./reply.ts";
import type { Routes } from "./route.ts";
import { DEFAULT_BRANCH, type State } from "./state.ts";

const scope = "contents";

function existing({ git }: State, object: string): string {
  if (!git.resolve(object)) throw new Rejection(422, `Object does not exist: ${object}`);
  return object;
}

export const GIT_ROUTES: Routes = {
  "repos/list-commits": {
    scope,
    handle({ state: { git }, query, url }) {
      const history = git.log(found(git.resolve(query.sha ?? DEFAULT_BRANCH)));
      return paged(
        url,
        history.map(([sha, message]) => ({ sha, commit: { message } })),
      );
    },
  },
  "repos/compare-commits-with-basehead": {
    scope,
    handle({ state: { git }, params }) {
      const [base, head] = (params.basehead as string).split("...").map((revision) => found(git.resolve(revision)));
      const commits = git.log(`${base}..${head}`).map(([sha, message]) => ({ sha, commit: { message } }));
      return ok({ merge_base_commit: { sha: git.mergeBase(found(base), found(head)) }, commits: commits.reverse() });
    },
  },
  "repos/get-content": {
    scope,
    handle({ state: { git }, params: { path }, query }) {
      return ok({ type: "file", path, sha: found(git.resolve(`${query.ref ?? DEFAULT_BRANCH}:${path}`)) });
    },
  },
  "git/get-commit": {
    scope,
    handle({ state: { git }, params: { commit_sha: sha } }) {
      return ok({ sha, tree: { sha: found(git.resolve(`${sha}^{tree}`)) } });
    },
  },
  "git/create-tree": {
    scope,
    handle({ state, body: { base_tree: base, tree } }) {
      if (tree.length === 0) throw new Rejection(422, "Invalid tree info");
      const changes = tree.map(({ path, content }: { path: string; content?: string }) => {
        if (/^\/|(^|\/)\.\.?(\/|$)/.test(path))
          throw new Rejection(422, "tree.path contains a malformed path component");
        if (content === undefined) existing(state, `${base}:${path}`);
        return [path, content ?? null];
      });
      return created({ sha: state.git.writeTree(base && existing(state, base), Object.fromEntries(changes)) });
    },
  },
  "git/create-commit": {
    scope,
    handle({ state, body: { tree, parents = [], message } }) {
      for (const object of [tree, ...parents]) existing(state, object);
      return created({ sha: state.git.writeCommit(tree, parents, message) });
    },
  },
  "git/create-ref": {
    scope,
    handle({ state, body: { ref, sha } }) {
      if (state.git.ref(ref)) throw new Rejection(422, "Reference already exists");
      existing(state, sha);
      try {
        state.git.setRef(ref, sha);
      } catch {
        throw new Rejection(422, `${ref} is not a valid ref name.`);
      }
      return created({ ref, object: { sha } });
    },
  },
  "git/update-ref": {
    scope,
    handle({ state, params, body: { sha, force } }) {
      const ref = `refs/${params.ref}`;
      const before = state.git.ref(ref);
      if (!before) throw new Rejection(422, "Reference does not exist");
      const isFastForward = state.git.history(existing(state, sha)).includes(before);
      if (!force && !isFastForward) throw new Rejection(422, "Update is not a fast forward");
      state.git.setRef(ref, sha);
      return ok({ ref, object: { sha } });
    },
  },
};
