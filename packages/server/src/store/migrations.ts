// A released migration is never edited. A change of the tables is a new one.
import type { ColumnDefinitionBuilder, Migration } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const key = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();
const project = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('projects.id').onDelete('cascade');
const TIME = 'double precision';

export function migrationsFor(dialect: 'sqlite' | 'postgres'): Record<string, Migration> {
  return {
    '0001-first-tables': {
      async up({ schema }) {
        await schema
          .createTable('projects')
          .addColumn('id', 'text', key)
          .addColumn('name', 'text', (column) => column.notNull().unique())
          .addColumn('repo', 'text', required)
          .addColumn('github', 'text')
          .addColumn('token_hash', 'text', (column) => column.notNull().unique())
          .addColumn('evidence', 'text')
          .addColumn('created_at', TIME, required)
          .execute();
        await schema
          .createTable('sessions')
          .addColumn('hash', 'text', key)
          .addColumn('project_id', 'text', project)
          .addColumn('expires_at', TIME, required)
          .execute();
        await schema
          .createTable('uploads')
          .addColumn('position', dialect === 'sqlite' ? 'integer' : 'serial', key)
          .addColumn('project_id', 'text', project)
          .addColumn('id', 'text', required)
          .addColumn('head', 'text', required)
          .addColumn('record', 'text', required)
          .addColumn('claims', 'text')
          .addColumn('provenance', 'text')
          .addColumn('received_at', TIME, required)
          .addUniqueConstraint('uploads_once', ['project_id', 'head', 'id'])
          .execute();
        await schema
          .createTable('changes')
          .addColumn('project_id', 'text', project)
          .addColumn('head', 'text', required)
          .addColumn('origin', 'text', required)
          .addColumn('seen_at', TIME, required)
          .addColumn('version', 'integer', required)
          .addColumn('judged_version', 'integer', required)
          .addColumn('due_at', TIME)
          .addColumn('leased_until', TIME, required)
          .addColumn('failures', 'integer', required)
          .addColumn('verdict', 'text')
          .addColumn('score', 'integer')
          .addColumn('judged', 'text')
          .addColumn('problem', 'text')
          .addColumn('check_runs', 'text', required)
          .addPrimaryKeyConstraint('changes_key', ['project_id', 'head'])
          .execute();
        await schema.createIndex('changes_due').on('changes').column('due_at').execute();
        await schema.createIndex('changes_seen').on('changes').columns(['project_id', 'seen_at']).execute();
        await schema
          .createTable('runs')
          .addColumn('id', 'text', key)
          .addColumn('project_id', 'text', project)
          .addColumn('head', 'text', required)
          .addColumn('base', 'text')
          .addColumn('status', 'text', required)
          .addColumn('detail', 'text', required)
          .addColumn('attempts', 'integer', required)
          .addColumn('token_hash', 'text', required)
          .addColumn('created_at', TIME, required)
          .execute();
        await schema.createIndex('runs_head').on('runs').columns(['project_id', 'head']).execute();
      },
    },
    '0002-lasting-gate-records': {
      async up({ schema }) {
        await schema
          .alterTable('uploads')
          .addColumn('lasting', 'integer', (column) => column.notNull().defaultTo(0))
          .execute();
        await schema.createIndex('uploads_lasting').on('uploads').columns(['project_id', 'lasting']).execute();
      },
    },
  };
}
