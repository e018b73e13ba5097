package eventstore

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"iter"
)

// ownerSchema has whose share of the quotas each family counts toward. A backup leaves
// these tables out, so that no hash outlives its time there, and Open makes them anew.
const ownerSchema = `
CREATE TABLE owners (
	stream     TEXT PRIMARY KEY, -- a parent
	owner      TEXT    NOT NULL,
	expires_at INTEGER NOT NULL  -- 0 while the family is open
) WITHOUT ROWID;

CREATE TABLE owner_key (key BLOB NOT NULL);
INSERT INTO owner_key VALUES (randomblob(32));
`

const (
	dropOwners  = "DROP TABLE IF EXISTS owners; DROP TABLE IF EXISTS owner_key;"
	purgeOwners = "DELETE FROM owners WHERE expires_at BETWEEN 1 AND ?"
	// putOwner dirties no page unless the row changes, as it comes with every join.
	putOwner = `INSERT INTO owners (stream, owner, expires_at) VALUES (?1, ?2, ?3)
		ON CONFLICT (stream) DO UPDATE SET owner = ?2, expires_at = ?3 WHERE owner != ?2 OR expires_at != ?3`
)

// OwnerOf is the keyed hash that stands for an address in a Summary. No address gives "".
// Any goroutine may call it.
func (s *Store) OwnerOf(address string) string {
	if address == "" {
		return ""
	}
	const length = 16
	mac := hmac.New(sha256.New, s.ownerKey)
	mac.Write([]byte(address))
	return hex.EncodeToString(mac.Sum(nil)[:length])
}

// EndedWithOwner yields the summaries of the ended families that still have an owner.
func (r *Reader) EndedWithOwner(ctx context.Context) iter.Seq2[Summary, error] {
	return rowsOf(ctx, r, scanSummary, selectSummaries+"WHERE o.expires_at > 0")
}

// loadOwnerKey makes the owners' tables first, if the log has none.
func (s *Store) loadOwnerKey(ctx context.Context) error {
	found, err := s.own.hasTable(ctx, "owners")
	if err != nil {
		return err
	}
	if !found {
		if _, err := s.writer.ExecContext(ctx, "BEGIN IMMEDIATE;"+ownerSchema+"COMMIT"); err != nil {
			return s.wrapError(err)
		}
	}
	s.ownerKey, err = lookUp[[]byte](ctx, s.own, "SELECT key FROM owner_key")
	return err
}
