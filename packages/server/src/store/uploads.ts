import type { EvidenceRecord, GateRecord, Provenance } from '@izri/engine/team';
import type { Kysely } from 'kysely';
import type { Claims } from '../github/id-tokens.ts';
import { markChanged } from './changes.ts';
import type { Tables } from './schema.ts';
import { hashOf } from './secrets.ts';

export interface Upload {
  readonly record: EvidenceRecord;
  /** Those of a valid id-token, which GitHub has yet to confirm while there is no provenance. */
  readonly claims?: Claims;
  readonly provenance?: Provenance;
}

export type StoredUpload = Upload & { readonly id: string; readonly receivedAt: number };

const MAX_GATES = 500;

export class Uploads {
  constructor(private readonly database: Kysely<Tables>) {}

  /** When this resolves, the upload is on disk and its change is due. The same record with the same proof is kept once. */
  add(projectId: string, head: string, upload: Upload): Promise<{ id: string; repeated: boolean }> {
    return this.database.transaction().execute((transaction) => addUpload(transaction, projectId, head, upload));
  }

  /** In the order that they came. */
  async of(projectId: string, head: string): Promise<StoredUpload[]> {
    const rows = await this.database
      .selectFrom('uploads')
      .selectAll()
      .where('project_id', '=', projectId)
      .where('head', '=', head)
      .orderBy('position')
      .execute();
    return rows.map(({ id, record, claims, provenance, received_at: receivedAt }) => ({
      id,
      receivedAt,
      record: JSON.parse(record) as EvidenceRecord,
      claims: claims === null ? undefined : (JSON.parse(claims) as Claims),
      provenance: provenance === null ? undefined : (JSON.parse(provenance) as Provenance),
    }));
  }

  /** The newest of the gate's trusted records for other commits, oldest first. */
  async lastingGates(projectId: string, head: string): Promise<GateRecord[]> {
    const rows = await this.database
      .selectFrom('uploads')
      .select('record')
      .where('project_id', '=', projectId)
      .where('lasting', '=', 1)
      .where('head', '!=', head)
      .orderBy('position', 'desc')
      .limit(MAX_GATES)
      .execute();
    return rows.reverse().map(({ record }) => JSON.parse(record) as GateRecord);
  }

  async markLasting(projectId: string, head: string, ids: readonly string[]): Promise<void> {
    if (ids.length > 0)
      await this.database
        .updateTable('uploads')
        .set({ lasting: 1 })
        .where('project_id', '=', projectId)
        .where('head', '=', head)
        .where('id', 'in', ids)
        .execute();
  }

  async settle(projectId: string, head: string, id: string, provenance: Provenance): Promise<void> {
    await this.database
      .updateTable('uploads')
      .set({ provenance: JSON.stringify(provenance) })
      .where('project_id', '=', projectId)
      .where('head', '=', head)
      .where('id', '=', id)
      .execute();
  }
}

export async function addUpload(
  transaction: Kysely<Tables>,
  projectId: string,
  head: string,
  { record, claims, provenance }: Upload,
): Promise<{ id: string; repeated: boolean }> {
  const text = JSON.stringify(record);
  const id = hashOf(`${text} ${claims?.run_id ?? ''} ${claims?.run_attempt ?? ''}`).slice(0, 32);
  const json = (value: object | undefined): string | null => (value ? JSON.stringify(value) : null);
  const { numInsertedOrUpdatedRows } = await transaction
    .insertInto('uploads')
    .values({
      project_id: projectId,
      id,
      head,
      record: text,
      claims: json(claims),
      provenance: json(provenance),
      received_at: Date.now(),
    })
    .onConflict((conflict) => conflict.columns(['project_id', 'head', 'id']).doNothing())
    .executeTakeFirstOrThrow();
  if (numInsertedOrUpdatedRows) await markChanged(transaction, projectId, head);
  return { id, repeated: !numInsertedOrUpdatedRows };
}
