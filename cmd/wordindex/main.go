// Command wordindex makes the index behind Undercover's word checker from
// WordNet 3.0 and SCOWL. The same inputs always give the same bytes.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"

	"parlor/domain/undercover/words/lexicon"
)

func main() {
	wordnet := flag.String("wordnet", "/usr/share/wordnet", "folder of WordNet 3.0's database (Debian: wordnet-base)")
	scowl := flag.String("scowl", "/usr/share/dict/scowl", "folder of SCOWL's lists, in UTF-8 (Debian: scowl)")
	out := flag.String("out", "domain/undercover/words/index/english.gz", "file to write")
	flag.Parse()
	index, err := generate(os.DirFS(*wordnet), os.DirFS(*scowl))
	if err == nil {
		err = os.WriteFile(*out, index, 0o644) //nolint:gosec // The index is a source file.
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "wordindex:", err)
		os.Exit(1)
	}
	fmt.Printf("wrote %s, %d bytes\n", *out, len(index))
}

func generate(wordnetDir, scowlDir fs.FS) ([]byte, error) {
	net, err := readWordNet(wordnetDir)
	if err != nil {
		return nil, fmt.Errorf("reading the -wordnet folder: %w", err)
	}
	lists, err := readScowl(scowlDir)
	if err != nil {
		return nil, fmt.Errorf("reading the -scowl folder: %w", err)
	}
	var index bytes.Buffer
	err = lexicon.Write(&index, net.meanings(), weigh(net, lists))
	return index.Bytes(), err
}
