/** The shapes that the page's modules share. */

/**
 * Whatever the user has typed: only the service knows whether it is a valid scene.
 * @typedef {any} Json
 */

/** @typedef {(string | number)[]} Path */
/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Region */
/** @typedef {Map<string, Blob>} Files */

/**
 * A map, a picture or a scene among the files, and of an LDtk project the level.
 * @typedef {{path: string, level?: string}} Place
 */

/**
 * A folder of maps and its settings. Paths start in the folder that was opened.
 * @typedef {object} Project
 * @property {string} name the folder's, or "" for loose files
 * @property {Files} files as they were opened
 * @property {Record<string, Json>} projects each tarn.json as it is now, or its text if damaged
 * @property {Record<string, Json>} scenes each scene file and sketch as it is now
 * @property {Record<string, string>} drafts by place: text that cannot yet be written to a document
 * @property {Record<string, Json>} off by place: the settings of effects that are switched off
 * @property {string[]} [added] the files that came apart from the folder, which may lack them
 * @property {Place} open
 */

/**
 * All that an artist would miss. Never changed in place, so undoing is going back to an older one.
 * @typedef {Project & {others: Project[]}} Work
 */

/**
 * A parameter, as /v1/effects declares it.
 * @typedef {object} Declaration
 * @property {string} type
 * @property {string} [description]
 * @property {Json} [default]
 * @property {[number, number]} [range]
 * @property {[number, number]} [length]
 * @property {Declaration} [items]
 * @property {string[]} [values]
 * @property {string} [unit]
 */

/**
 * @typedef {object} Effect
 * @property {string} description
 * @property {boolean} scene whether it is a key of the scene rather than of a body of water
 * @property {boolean} plugin whether it is not built in
 * @property {boolean} on_by_default in a style that does not name it
 * @property {boolean} off_with_plugins where a scene adds a plugin and does not name this effect
 * @property {Record<string, Declaration>} parameters
 */

/**
 * What the service can be asked for.
 * @typedef {object} Catalog
 * @property {Record<string, Effect>} effects
 * @property {Record<string, Declaration>} types
 * @property {Record<string, {description: string, effects: Json, side?: Json}>} styles
 * @property {string} default the style
 * @property {Json} schema
 */

/**
 * The answer of /v1/inspect.
 * @typedef {object} Report
 * @property {Point} size
 * @property {string} view
 * @property {{name: string, hidden: boolean}[]} layers
 * @property {string} [level]
 * @property {string[]} [levels]
 * @property {string[]} files
 * @property {Record<string, string[]>} names
 * @property {number[]} common_tiles
 * @property {{rule: string, reason: string, auto_style: string, share: number, where: Json, falls: Region[]}[]} water
 * @property {{bounds: Region, reason: string, where: Json}[]} doubts
 * @property {Json} scene
 */

export {};
