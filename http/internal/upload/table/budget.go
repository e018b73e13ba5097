package table

import (
	"context"
	"time"

	"parlor/domain"
)

// These hold for any list. With the caller's Limits they keep a reading within 320 MiB: the
// cells take 16 bytes each, and up to 2¼ times that while a slice grows, and the allocator rounds
// texts up by at most a quarter. Whatever else a reader keeps must be spent from the budget too.
const (
	maxCells = 4_000_000
	// maxRowCells leaves room for a whole guest list on one line, as in a mail's To field.
	maxRowCells  = 100_000
	maxTextBytes = 96 << 20
	// maxParts bounds a workbook's directory, which archive/zip builds whole.
	maxParts    = 10_000
	maxReadTime = 30 * time.Second
)

var errTooComplex = domain.Refuse(domain.TooLarge, "refusal.listTooComplex")

// budget is what is left for the reading of one file. A few bytes of a file
// can stand for much more, so what is built is counted as it is built.
type budget struct {
	cells     int
	textBytes int
	deadline  context.Context
}

func newBudget(deadline context.Context) *budget {
	return &budget{cells: maxCells, textBytes: maxTextBytes, deadline: deadline}
}

// spend refuses the file once anything has run out.
func (b *budget) spend(cells, textBytes int) error {
	b.cells -= cells
	b.textBytes -= textBytes
	if b.cells < 0 || b.textBytes < 0 || b.deadline.Err() != nil {
		return errTooComplex
	}
	return nil
}
