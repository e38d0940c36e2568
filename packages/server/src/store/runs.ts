import type { UploadRecord } from '@izri/engine/team';
import type { Kysely } from 'kysely';
import type { Tables } from './schema.ts';
import { hashOf } from './secrets.ts';
import { addUpload } from './uploads.ts';

export type Run = Tables['runs'];

const OPEN: Run['status'][] = ['PENDING', 'RUNNING'];

export function isOpen({ status }: Run): boolean {
  return OPEN.includes(status);
}

export class Runs {
  constructor(private readonly database: Kysely<Tables>) {}

  /** False when there is a run of that id already. */
  async add(run: Pick<Run, 'id' | 'project_id' | 'head' | 'base'>, token: string): Promise<boolean> {
    const row = {
      ...run,
      status: 'PENDING',
      detail: '""',
      attempts: 0,
      token_hash: hashOf(token),
      created_at: Date.now(),
    } as const;
    const { numInsertedOrUpdatedRows } = await this.database
      .insertInto('runs')
      .values(row)
      .onConflict((conflict) => conflict.column('id').doNothing())
      .executeTakeFirstOrThrow();
    return Boolean(numInsertedOrUpdatedRows);
  }

  async remove(id: string): Promise<void> {
    await this.database.deleteFrom('runs').where('id', '=', id).execute();
  }

  get(projectId: string, id: string): Promise<Run | undefined> {
    return this.database
      .selectFrom('runs')
      .selectAll()
      .where('project_id', '=', projectId)
      .where('id', '=', id)
      .executeTakeFirst();
  }

  /** A worker's token opens its own run, and nothing else. */
  byToken(id: string, token: string): Promise<Run | undefined> {
    return this.database
      .selectFrom('runs')
      .selectAll()
      .where('id', '=', id)
      .where('token_hash', '=', hashOf(token))
      .executeTakeFirst();
  }

  async start({ id }: Run): Promise<void> {
    await this.database
      .updateTable('runs')
      .set((row) => ({ status: 'RUNNING', attempts: row('attempts', '+', 1) }))
      .where('id', '=', id)
      .where('status', 'in', OPEN)
      .execute();
  }

  /** A run ends once. The result of one that was cancelled meanwhile is dropped. */
  finish({ id, project_id, head }: Run, status: Run['status'], detail: string, record?: UploadRecord): Promise<void> {
    return this.database.transaction().execute(async (transaction) => {
      const { numUpdatedRows } = await transaction
        .updateTable('runs')
        .set({ status, detail: JSON.stringify(detail) })
        .where('id', '=', id)
        .where('status', 'in', OPEN)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows && record)
        await addUpload(transaction, project_id, head, { record, provenance: { by: 'runner' } });
    });
  }
}
