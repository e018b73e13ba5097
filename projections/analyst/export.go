package analyst

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"

	"parlor/projections/sheet"
)

// Format is a way to write rows to a file.
type Format string

// The formats, by their files' endings.
const (
	CSV    Format = "csv"
	NDJSON Format = "ndjson"
)

// Export writes all of a selection, holding one window of rows at a time and no
// transaction while it waits for w. If it fails after writing, the caller must
// make sure that the file does not look complete.
func (svc *Service) Export(ctx context.Context, s Selection, format Format, w io.Writer) error {
	if err := svc.exports.Enter(ctx); err != nil {
		return err
	}
	defer svc.exports.Leave()
	out := newEncoder(format, w, s.table.ColumnNames())
	scan := scanner{Selection: s, service: svc}
	left := cmp.Or(s.limit, math.MaxInt)
	for !scan.ended && left > 0 {
		rows, err := scan.next(ctx, min(left, windowRows))
		if err != nil {
			return err
		}
		if err := out.write(rows); err != nil {
			return err
		}
		left -= len(rows)
	}
	return out.flush()
}

// WriteCSV writes a result as Export would.
func (r Result) WriteCSV(w io.Writer) error {
	out := newEncoder(CSV, w, r.Columns)
	if err := out.write(r.Rows); err != nil {
		return err
	}
	return out.flush()
}

// encoder writes rows in one Format.
type encoder interface {
	write(rows [][]Value) error
	flush() error
}

func newEncoder(format Format, w io.Writer, columns []string) encoder {
	if format == CSV {
		out := sheet.NewWriter(w)
		_ = out.Write(columns) // A later call returns the same failure.
		return csvEncoder{out: out}
	}
	return ndjsonEncoder{out: bufio.NewWriter(w), columns: columns}
}

type csvEncoder struct{ out *sheet.Writer }

func (e csvEncoder) write(rows [][]Value) error {
	var cells []string
	for _, row := range rows {
		cells = cells[:0]
		for _, value := range row {
			cells = append(cells, value.String())
		}
		if err := e.out.Write(cells); err != nil {
			return err
		}
	}
	return nil
}

func (e csvEncoder) flush() error { return e.out.Flush() }

type ndjsonEncoder struct {
	out     *bufio.Writer
	columns []string
}

func (e ndjsonEncoder) write(rows [][]Value) error {
	for _, row := range rows {
		if _, err := e.out.Write(e.appendLine(e.out.AvailableBuffer(), row)); err != nil {
			return err
		}
	}
	return nil
}

func (e ndjsonEncoder) appendLine(line []byte, row []Value) []byte {
	separator := byte('{')
	for i, value := range row {
		encoded, _ := value.MarshalJSON() // Every value encodes.
		// The schema's names need no escaping.
		line = append(line, separator, '"')
		line = append(line, e.columns[i]...)
		line = append(line, '"', ':')
		line = append(line, encoded...)
		separator = ','
	}
	return append(line, '}', '\n')
}

func (e ndjsonEncoder) flush() error { return e.out.Flush() }
