// Seeded machines shaped like real contracts: a main line with branches, retries and self-loops.

interface Transition {
  trigger: string;
  target: string;
  action: string;
  condition?: string;
}

export interface Machine {
  contractName: string;
  initialState: string;
  states: { name: string; transitions: Transition[] }[];
  variables: never[];
  functions: { name: string; function: string }[];
  events: string[];
}

const STATES = ["Open", "Funded", "InReview", "Approved", "Shipped", "Disputed", "Settled", "Paused"];
const ACTIONS = ["pay", "approve", "reject", "ship", "confirm", "dispute", "refund", "extend"];
const CONDITIONS = ["the caller is the buyer", "before the deadline", "the quorum is met"];

export function machine(size: number, seed: number): Machine {
  let state = seed * 7919 + size;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const states: Machine["states"] = Array.from({ length: size }, (_, index) => ({
    name: `${STATES[below(STATES.length)]}${index}`,
    transitions: [],
  }));
  const actions: string[] = [];
  const connect = (from: number, to: number) => {
    const action = `${ACTIONS[below(ACTIONS.length)]}${actions.length}`;
    actions.push(action);
    const condition = CONDITIONS[below(3 * CONDITIONS.length)];
    states[from].transitions.push({ trigger: `On_${action}`, target: states[to].name, action, condition });
  };
  for (let index = 1; index < size; index++) {
    connect(below(10) < 6 ? index - 1 : Math.max(0, index - 2 - below(4)), index);
    if (below(10) < 2 && index + 2 < size) connect(index, Math.min(size - 1, index + 2 + below(6)));
    if (below(10) < 2) connect(index, Math.max(0, index - 1 - below(8)));
    if (below(10) < 1) connect(index, index);
  }
  return {
    contractName: `Machine${size}x${seed}`,
    initialState: states[0].name,
    states,
    variables: [],
    functions: actions.map((name) => ({ name, function: `Carries out ${name}.` })),
    events: actions.map((name) => `On_${name}`),
  };
}
