package stats

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"
)

// opaquePrefix tells an opaque id from a ULID, and keeps a spreadsheet from reading it as a number.
const opaquePrefix = "m_"

// OpaqueID is what analysts get for the id of a match or a room, which would open
// its pages. The hash needs no key, since an id has 80 random bits beside its time.
func OpaqueID(id string) string {
	sum := sha256.Sum256([]byte(id))
	return opaquePrefix + hex.EncodeToString(sum[:16])
}

// conceal returns an id's opaque form, and notes the way back where analysts cannot read it.
func (w *Write) conceal(id string) string {
	opaque := OpaqueID(id)
	w.Exec("INSERT OR IGNORE INTO _match_ids VALUES (?, ?)", opaque, id)
	return opaque
}

// MatchID returns the id that an opaque one stands for, and any other text as it is.
// Only the operator may learn the result.
func (p *Projector) MatchID(ctx context.Context, opaque string) (string, error) {
	if !strings.HasPrefix(opaque, opaquePrefix) {
		return opaque, nil
	}
	id := opaque
	err := p.Read(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, "SELECT id FROM _match_ids WHERE opaque = ?", opaque).Scan(&id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return opaque, nil
	}
	return id, err
}
