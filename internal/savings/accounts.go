package savings

import (
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/zeebo/xxh3"
)

// An account is what the rules remember of one text, across processes.
type account struct {
	Key uint64
	// Link leads from a command line or a handle to the account that holds its credit.
	Link uint64
	Used int64 // Unix time
	// Open is the part of a credit that is not yet taken back, and Spent the answer that earned it.
	Open, Spent int32
	// Credited stays set when the credit is taken back. Whole is set once all the text has been delivered.
	Credited, Whole bool
	Program         [30]byte
}

// The file is a hash table of a fixed size, 8 MiB with holes. A full bucket forgets its oldest account.
const (
	accountBytes = 64
	bucketSize   = 8
	buckets      = 1 << 14
)

// accounts are open for one event, under the ledger's lock.
type accounts struct {
	ledger Ledger
	now    int64
	file   *os.File
	loaded map[uint64]*[bucketSize]account
	err    error
}

func key(parts ...string) (sum uint64) {
	for _, part := range parts {
		sum = xxh3.HashStringSeed(part, sum+1)
	}
	return sum
}

// get returns an account to read or change, which may be new.
func (a *accounts) get(key uint64) *account {
	bucket := a.bucket(key % buckets)
	oldest := &bucket[0]
	for i := range bucket {
		if bucket[i].Key == key {
			return &bucket[i]
		} else if bucket[i].Used < oldest.Used {
			oldest = &bucket[i]
		}
	}
	*oldest = account{Key: key, Used: a.now}
	return oldest
}

func (a *accounts) bucket(n uint64) *[bucketSize]account {
	if a.loaded == nil {
		a.loaded = map[uint64]*[bucketSize]account{}
		a.file, a.err = a.ledger.open(accountsName)
	}
	if a.loaded[n] == nil {
		var data [bucketSize * accountBytes]byte
		if _, err := a.file.ReadAt(data[:], int64(n)*int64(len(data))); !errors.Is(err, io.EOF) {
			a.err = errors.Join(a.err, err)
		}
		a.loaded[n] = new([bucketSize]account)
		_, _ = binary.Decode(data[:], binary.LittleEndian, a.loaded[n]) // the sizes are fixed
	}
	return a.loaded[n]
}

// close writes the changes.
func (a *accounts) close() error {
	if a.file == nil {
		return a.err
	}
	for n, bucket := range a.loaded {
		data, _ := binary.Append(nil, binary.LittleEndian, bucket)
		_, err := a.file.WriteAt(data, int64(n)*int64(len(data)))
		a.err = errors.Join(a.err, err)
	}
	return errors.Join(a.err, a.file.Close())
}
