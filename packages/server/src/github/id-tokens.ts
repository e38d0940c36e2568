import { createRemoteJWKSet, errors, jwtVerify } from 'jose';
import { z } from 'zod';
import type { Settings } from '../settings.ts';
import type { Project } from '../store/projects.ts';

const CLAIMS = z.object({
  repository: z.string(),
  sha: z.string(),
  ref: z.string(),
  run_id: z.string().regex(/^\d+$/),
  run_attempt: z.string().optional(),
  event_name: z.string(),
  actor: z.string().optional(),
  workflow_ref: z.string(),
  job_workflow_ref: z.string().optional(),
});

export type Claims = z.infer<typeof CLAIMS>;

const CLOCK_TOLERANCE_SECONDS = 30;

/** Verifies the tokens that GitHub Actions signs for a job. They last minutes, so this is done as an upload comes. */
export class IdTokens {
  private readonly keys;

  constructor(private readonly settings: Pick<Settings, 'issuer' | 'audience'>) {
    this.keys = createRemoteJWKSet(new URL(`${settings.issuer}/.well-known/jwks`));
  }

  /** The token's claims, or why it proves nothing. */
  async verify(token: string | undefined, { github }: Project): Promise<Claims | string> {
    if (token === undefined) return 'the upload has no GitHub Actions id-token (the job needs id-token: write)';
    if (github === null) return 'the project has no repository on GitHub';
    const { issuer, audience } = this.settings;
    try {
      const { payload } = await jwtVerify(token, this.keys, {
        issuer,
        audience,
        algorithms: ['RS256'],
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      const { data: claims } = CLAIMS.safeParse(payload);
      if (!claims) return 'the id-token does not name a workflow run';
      return claims.repository.toLowerCase() === github
        ? claims
        : `the id-token is for another repository, ${claims.repository}`;
    } catch (error) {
      return whyInvalid(error);
    }
  }
}

function whyInvalid(error: unknown): string {
  if (error instanceof errors.JWTExpired) return 'the id-token has expired';
  if (error instanceof errors.JWTClaimValidationFailed)
    return (
      { iss: 'the id-token is from another issuer', aud: 'the id-token is for another audience' }[error.claim] ??
      `the id-token's ${error.claim} is not valid`
    );
  const isOfToken =
    error instanceof errors.JOSEError && !(error instanceof errors.JWKSTimeout) && error.code !== 'ERR_JOSE_GENERIC';
  return isOfToken
    ? "the id-token's signature is not valid"
    : "the issuer's keys could not be fetched to verify the id-token";
}
