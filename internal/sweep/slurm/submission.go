package slurm

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/sweep/store"
)

// Job is one run of an experiment. Its position among them decides its shard.
type Job struct {
	// Key names its record, or is empty while it waits for a choice.
	Key         string
	Final, Done bool
}

// Array is a job array that was submitted. Task i is the shard i of Shards, in blocks of so many jobs.
type Array struct {
	ID string `json:"id"`
	// Cluster is empty for the local one.
	Cluster string `json:"cluster,omitzero"`
	Final   bool   `json:"final"`
	Shards  int    `json:"shards"`
	Block   int    `json:"block,omitzero"`
	Indices []int  `json:"indices"`
}

// TaskOf returns the index of the task that has the job at a position.
func (a Array) TaskOf(position int) int { return shardOf(position, a.Shards, a.Block) }

func (a Array) stage() string {
	if a.Final {
		return "final"
	}
	return "first"
}

func (a Array) task(index int) string { return fmt.Sprintf("%s_%d", a.ID, index) }

// Submission is what Slurm was given for one list of jobs.
type Submission struct {
	// Dir and Args are those of the latest call.
	Dir    string   `json:"dir"`
	Args   []string `json:"args"`
	Arrays []Array  `json:"arrays"`
}

const submissionFile = "submission.json"

// folderOf returns where the submission and the logs of these jobs are kept, however they were asked for.
func folderOf(jobs []Job) (string, error) {
	keys := make([]string, len(jobs))
	for i, j := range jobs {
		if !j.Final {
			keys[i] = j.Key
		}
	}
	name, err := store.Key(map[string]any{"jobs": keys})
	if err != nil {
		return "", err
	}
	return cache.Path("slurm", name)
}

// Latest returns the last submission. Its Args are nil if there has been none.
func Latest() (Submission, error) {
	dir, err := cache.Path("slurm")
	if err != nil {
		return Submission{}, err
	}
	return load(dir)
}

func load(dir string) (s Submission, err error) {
	name := filepath.Join(dir, submissionFile)
	text, err := os.ReadFile(name)
	if errors.Is(err, os.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	if err := json.Unmarshal(text, &s); err != nil {
		return s, fmt.Errorf("%s is damaged, and may be deleted: %w", name, err)
	}
	return s, nil
}

// save writes the submission to its folder, and above it as the latest.
func (s Submission) save(dir string) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return errors.Join(cache.WriteFile(filepath.Join(dir, submissionFile), text), cache.WriteFile(filepath.Join(filepath.Dir(dir), submissionFile), text))
}
