// Written by tests/scripts/page_types.py. Do not edit.

type Gets = {
  "language": Language;
  "state": State | NoCampaign;
  "history": Array<NewsItem>;
  "map": Geometry;
  "rules": Array<Section>;
  "story": Story;
  "field": Field | null;
  "odds": Record<string, number>;
  "preview": Array<string>;
  "hint": Hint;
  "campaigns": Campaigns;
  "links": Links;
  "talk": Array<Remark>;
  "questions": Array<OptionalQuestion>;
  "push-key": string;
  "desk": Desk;
  "names": Lookup;
};

type Posts = {
  "move": { body: move_body; reply: State };
  "roll": { body: roll_body; reply: State };
  "answer-undo": { body: answer_undo_body; reply: State };
  "skip": { body: NoBody; reply: State };
  "hold": { body: NoBody; reply: State };
  "decline": { body: decline_body; reply: State };
  "bot": { body: set_bot_body; reply: State };
  "packet": { body: PacketBody; reply: Verdict };
  "writers": { body: set_writers_body; reply: State };
  "give-up": { body: give_up_body; reply: State };
  "always": { body: always_body; reply: State };
  "auto": { body: NoBody; reply: State };
  "stop-auto": { body: NoBody; reply: State };
  "ask-to-undo": { body: ask_to_undo_body; reply: State };
  "talk": { body: say_body; reply: State };
  "preset": { body: preset_body; reply: State };
  "push": { body: PushBody; reply: State };
  "resume-campaign": { body: resume_campaign_body; reply: Links };
  "create-campaign": { body: create_campaign_body; reply: Links };
  "near-misses": { body: near_misses_body; reply: Record<string, string> };
  "begin": { body: begin_body; reply: State };
  "resume-bots": { body: NoBody; reply: State };
  "replace-link": { body: replace_link_body; reply: Links };
  "pace": { body: set_pace_body; reply: State };
  "rename": { body: rename_body; reply: State };
  "archive": { body: NoBody; reply: NoCampaign };
  "upload": { body: NoBody; reply: Links };
};

type Anchor = {
  id: string;
  x: number;
  y: number;
  room: number;
};

type BoardView = {
  kind: string;
  links: Record<string, string>;
  key: string;
  looks: Record<string, Look>;
  places: Record<string, Place>;
  groups: Array<Group>;
};

type BoxLabel = {
  name: string;
  title: string;
  description: string;
  length: string;
  version: string;
  author: string;
  is_installed: boolean;
};

type Campaigns = {
  campaigns: Array<KnownCampaign>;
  boxes: Array<BoxLabel>;
  house_rules: Array<HouseRule>;
};

type Caption = {
  text: string;
  x: number;
  y: number;
  colour: string;
};

type Choice = {
  word: string;
  kind: string;
  id: string;
  label: string;
  facts: Array<string>;
};

type Desk = {
  examples: Record<string, string>;
  people: Record<string, string>;
  writers: Array<string>;
  envelopes: Record<string, string>;
};

type Dice = {
  sides: Array<number>;
  mistake: string | null;
};

type Due = {
  player: string;
  time: number;
};

type Fact = {
  name: string;
  value: string | number | boolean;
  about: string;
  sentence: string;
  details: Array<string>;
  sign: string;
  top: number | null;
  cards: Array<Choice>;
};

type Field = {
  type: "place" | "choice" | "list" | "number" | "text";
  name: string;
  is_last: boolean;
  choices: Array<Choice>;
  sizes: Array<number>;
  is_ordered: boolean;
  lists: Array<Array<string>> | null;
  least: number | null;
  most: number | null;
  only: Array<number> | null;
  default: number | null;
};

type Geometry = {
  key: string;
  width: number;
  height: number;
  sea: string;
  borders: string;
  places: Array<Anchor>;
  wrapping: Array<[string, string]>;
  captions: Array<Caption>;
  credit: string;
};

type Group = {
  name: string;
  worth: number | "?" | null;
  holder: string | null;
  signs: string;
};

type Hint = {
  line: string;
  text: string;
};

type HouseRule = {
  name: string;
  title: string;
  story: string;
  boxes: Array<string>;
};

type Item = {
  sign: string;
  label: string;
  text: string;
  about: Array<string>;
  packets: Array<string>;
};

type KnownCampaign = {
  id: string;
  file: string;
  games: number | null;
  in_progress: boolean | null;
  players: Array<string>;
  is_archived: boolean;
  problem: string | null;
};

type Language = {
  code: string;
  codes: Array<string>;
  direction: string;
  texts: Record<string, Array<string>>;
};

type LinkView = {
  role: "host" | "watch" | "seat";
  player: string | null;
  name: string;
  key: string;
  url: string;
};

type Links = {
  is_for_this_computer_only: boolean;
  links: Array<LinkView>;
};

type Lobby = {
  seats: Array<Seat>;
  people: Array<string>;
  colours: Array<Named>;
  orders: Record<string, string>;
  order: string;
  level: string;
  paint: Record<string, string>;
};

type Look = {
  name: string;
  lines: Array<string>;
  figure: string;
  signs: string;
  pieces: Array<Piece>;
  tip: string;
  style: Style | null;
  tint: string;
  depth: number;
};

type Lookup = {
  names: Array<string>;
  page: Array<string>;
};

type Mistake = {
  line: number;
  message: string;
  notes: Array<string>;
  is_warning: boolean;
};

type Move = {
  verb: string;
  label: string;
  sentence: string;
  is_default: boolean;
  gives_up: boolean;
  has_odds: boolean;
  only_adds: boolean;
  is_private: boolean;
  field: Field | null;
};

type Named = {
  id: string;
  name: string;
};

type NewsItem = {
  number: number;
  game: number;
  entry: number;
  kind: "sentence" | "dice" | "score" | "setup" | "turn" | "choices" | "packet" | "standings" | "game_over" | "move" | "summary" | "default" | "notice" | "aside" | "output" | "problems";
  text: string;
  data: Record<string, any>;
  places: Array<string>;
};

type NoBody = {
};

type NoCampaign = {
  revision: number;
  you: null;
  mover: null;
  over: boolean;
  role: "host" | "watch" | "seat";
  stage: "no_campaign";
};

type OpenPacket = {
  name: string;
  title: string;
  story: string;
  is_repealed: boolean;
};

type OptionalQuestion = {
  id: string;
  details: Array<string>;
  choices: Record<string, string>;
  chosen: string;
};

type Own = {
  secrets: Array<Secret>;
  private_moves: Array<string>;
  standing: Array<string>;
  standing_in_words: Array<string>;
  is_on_auto: boolean;
  last_entry: number | null;
};

type PacketBody = {
  text: string;
  seal?: boolean;
  replace?: boolean;
  quick?: boolean;
  scratch?: boolean;
};

type Packets = {
  open: Array<OpenPacket>;
  sealed: Array<string>;
};

type PastGame = {
  number: number;
  ended: string;
  winners: Array<string>;
  opened: Array<string>;
  packets: Array<string>;
  standings: Array<Standing>;
  rewards: Array<string>;
};

type Piece = {
  text: string;
  x: number;
  y: number;
  width: number;
  colour: string;
  ink: string;
};

type Place = {
  owner: string | null;
  strength: number | "?" | null;
};

type Player = {
  id: string;
  name: string;
  style: Style;
  is_seated: boolean;
  is_playing: boolean;
  score: number | "?" | null;
  held: number | "?" | null;
  strength: number | "?" | null;
};

type PushBody = {
  endpoint: string;
  keys: Record<string, string>;
  is_on?: boolean;
};

type Question = {
  key: string;
  players: Array<string>;
  prompt: string;
  dice: Array<Array<number>>;
  countdown: number | null;
};

type Remark = {
  between: [string | null, string | null];
  words: string;
  time: number;
};

type Seat = {
  name: string;
  colour: string | null;
  is_bot: boolean;
  level: string;
};

type SeatBody = {
  name: string;
  colour?: string | null;
  is_bot?: boolean;
  is_new?: boolean;
  level?: string | null;
};

type Secret = {
  holder: string;
  name: string;
  about: string;
  items: Array<Choice>;
};

type Section = {
  id: string;
  title: string;
  items: Array<Item>;
};

type Standing = {
  name: string;
  score: number | null;
};

type State = {
  revision: number;
  you: string | null;
  mover: string | null;
  over: boolean;
  game: number;
  round: number | null;
  phase: string | null;
  is_decided: boolean;
  bots: Array<string>;
  bot_is_playing: boolean;
  is_paused: boolean;
  question: Question | null;
  moves: Array<Move>;
  own: Own | null;
  facts: Record<string, Array<Fact>>;
  game_facts: Array<Fact>;
  target: number | null;
  for_good: Array<string>;
  packets: Packets;
  epilogue: Array<string> | null;
  undo: UndoRequest | null;
  undo_passes_chance: boolean;
  dice: Dice | null;
  pace: "live" | "days";
  deadline: number | null;
  last_remark: number;
  role: "host" | "watch" | "seat";
  stage: "playing" | "between_games";
  players: Array<Player>;
  board: BoardView | null;
  words: Record<string, Named | null>;
  news: Array<NewsItem>;
  lobby: Lobby | null;
  due: Due | null;
};

type Story = {
  games: Array<PastGame>;
};

type Style = {
  colour: string;
  ink: string;
  shape: string;
  pattern: string;
};

type UndoRequest = {
  id: number;
  player: string;
  move: string;
  text: string;
  others: Array<string>;
  saw_chance: boolean;
  waiting_for: Array<string>;
};

type Verdict = {
  problems: Array<Mistake>;
  guide: Array<string>;
  scratch: string;
};

type always_body = {
  line: string;
};

type answer_undo_body = {
  agrees: boolean;
  id: number;
};

type ask_to_undo_body = {
  revision: number;
};

type begin_body = {
  seats: Array<SeatBody>;
  revision: number;
  order?: string;
};

type create_campaign_body = {
  name: string;
  box: string;
  pace?: "live" | "days" | null;
  deadline?: string | null;
  house_rules?: Array<string>;
};

type decline_body = {
  players: Array<string>;
  revision: number;
};

type give_up_body = {
  revision: number;
};

type move_body = {
  line: string;
  revision: number;
};

type near_misses_body = {
  seats: Array<SeatBody>;
};

type preset_body = {
  question: string;
  line: string;
};

type rename_body = {
  player: string;
  name: string;
};

type replace_link_body = {
  key: string;
};

type resume_campaign_body = {
  id: string;
};

type roll_body = {
  results: Array<number> | null;
  revision: number;
};

type say_body = {
  text: string;
  to?: string | null;
};

type set_bot_body = {
  player: string;
  is_bot: boolean;
};

type set_pace_body = {
  pace?: "live" | "days" | null;
  deadline?: string | null;
};

type set_writers_body = {
  players: Array<string>;
};
