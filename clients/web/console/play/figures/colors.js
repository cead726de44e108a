// The colours of teams, players and prefabs, as "#rrggbb".

const PALETTE = [
  "#3f8fe0",
  "#ef7d32",
  "#a56de2",
  "#23b5a5",
  "#e85d9c",
  "#e8bd2e",
  "#d9463e",
  "#6bbf45",
];

/** A team that is named after a colour gets it. */
const NAMED = new Map([
  ["red", "#d9463e"],
  ["blue", "#3f8fe0"],
  ["green", "#6bbf45"],
  ["yellow", "#e8bd2e"],
  ["orange", "#ef7d32"],
  ["purple", "#a56de2"],
  ["white", "#f2f2f2"],
  ["black", "#33363d"],
]);

/** For whatever has neither a team nor an owner. */
export const NEUTRAL = "#c9c4b8";

/** @param {number} index Any whole number from 0. */
export function paletteColor(index) {
  return PALETTE[index % PALETTE.length];
}

/**
 * @param {{teams?: Record<string, string>}} look
 * @param {{teams: string[]}} schema
 * @param {string} team
 */
export function teamColor(look, schema, team) {
  if (look.teams && Object.hasOwn(look.teams, team)) return look.teams[team];
  const index = schema.teams.indexOf(team);
  return index < 0 ? NEUTRAL : (NAMED.get(team) ?? paletteColor(index));
}

/**
 * What a look's `color` means for one entity.
 * @param {{teams?: Record<string, string>}} look
 * @param {{teams: string[]}} schema
 * @param {unknown} color "#rrggbb", 0xRRGGBBAA, a team's name, or "team" for the entity's own
 * @param {{team: string | null, owner: number} | null} entity
 */
export function colorFor(look, schema, color, entity) {
  if (color === "team") {
    if (entity?.team) return teamColor(look, schema, entity.team);
    return entity?.owner ? paletteColor(entity.owner - 1) : NEUTRAL;
  }
  if (typeof color === "number") return `#${(color >>> 8).toString(16).padStart(6, "0")}`;
  const text = String(color);
  return /^#[0-9a-f]{6}$/i.test(text) ? text : teamColor(look, schema, text);
}
