import type { Environment } from '@izri/engine';
import { type Decision, DecisionLog, Session, Workplace } from '@izri/engine/agent';
import type { HookName } from './names.ts';
import type { Payload } from './payload.ts';

export interface HookContext {
  readonly payload: Payload;
  readonly env: Environment;
  readonly workplace: Workplace;
  readonly session: Session;
  readonly log: (decision: Omit<Decision, 'version' | 'at' | 'hook'>) => void;
}

export function contextOf(hook: HookName, payload: Payload, env: Environment): HookContext {
  const workplace = new Workplace(payload.folder);
  return {
    payload,
    env,
    workplace,
    session: new Session(payload.session, env),
    log: (decision) => {
      new DecisionLog(workplace.root, env).add({ hook, ...decision });
    },
  };
}
