<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Sort\ExternalSort;
use Flow\ETL\Operators\Spill\Buckets;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\Intake;
use Flow\ETL\Operators\Spill\Piles;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Sort\SortColumn;
use Generator;

/**
 * Indexes the right rows and streams the left ones past them.
 *
 * If the right rows do not fit, both sides are split by the hash of the key and joined bucket by bucket. What no
 * split can make smaller (one key, or no key that all pairs share) is indexed a load at a time, and the left rows
 * are read once for each load. The loads of an as-of join are sorted and taken latest first, so that the first match
 * of a left row is the one.
 *
 * @internal
 */
final class HashJoin
{
    public function __construct(
        private readonly JoinLayout $layout,
        private readonly Budget $budget,
    ) {}

    /**
     * @param iterable<Rows> $left
     * @param iterable<Rows> $right read to its end before the first left row
     * @return Generator<int, Rows>
     */
    public function run(iterable $left, iterable $right, Backend $backend): Generator
    {
        $canSplit = $this->layout->keys->left !== [];

        foreach (Batches::ofSize(
            $this->join($left, $right, $canSplit, 0),
            new BatchSize(Processor::BATCH_SIZE),
            new PhpBackend(),
        ) as $rows) {
            yield $rows->adoptedBy($backend);
        }
    }

    /**
     * @param iterable<Rows> $left
     * @param iterable<Rows> $right
     * @return Generator<int, Rows>
     */
    private function join(iterable $left, iterable $right, bool $canSplit, int $depth): Generator
    {
        $intake = $this->intake($right);

        yield from match (true) {
            $intake->fits() => $this->inMemory($left, new BuildSide($this->layout, $intake->load())),
            $canSplit => $this->byBucket($left, $intake, $depth),
            default => $this->byLoad($left, $intake),
        };
    }

    /**
     * @param iterable<Rows> $left
     * @return Generator<int, Rows>
     */
    private function inMemory(iterable $left, BuildSide $right): Generator
    {
        foreach ($left as $rows) {
            yield from $right->probe($rows->adoptedBy(new PhpBackend()), isComplete: true);
        }

        yield from $right->unmatched();
    }

    /**
     * @param iterable<Rows> $left
     * @return Generator<int, Rows>
     */
    private function byBucket(iterable $left, Intake $right, int $depth): Generator
    {
        $rights = new Buckets($this->layout->keys->right, $this->budget, $depth);
        $lefts = new Buckets($this->layout->keys->left, $this->budget, $depth);

        try {
            $rights->fill($right);
            $lefts->fill(new Intake($left, $this->layout->left, $this->budget, Buckets::BYTES_PER_ROW));
            $lone = $this->layout->type->keepsUnmatchedRight() ? $rights->piles->numbers() : [];

            foreach (array_unique([...$lefts->piles->numbers(), ...$lone]) as $pile) {
                yield from $this->join(
                    $lefts->piles->read($pile),
                    $rights->piles->read($pile),
                    $rights->canSplit($pile),
                    $depth + 1,
                );
            }
        } finally {
            $rights->piles->clear();
            $lefts->piles->clear();
        }
    }

    /**
     * @param iterable<Rows> $left
     * @return Generator<int, Rows>
     */
    private function byLoad(iterable $left, Intake $right): Generator
    {
        $loads = new Piles($this->budget);
        $lefts = new Piles($this->budget);

        try {
            $latest = $this->layout->condition?->latest;
            $right = $latest === null ? $right : $this->sorted($right, $latest);

            for ($load = 0; $right->hasMore(); $load++) {
                $loads->addAll($load, $right->load()->chunks($this->budget->batchSize));
            }

            $lefts->addAll(0, Intake::cut($left, $this->budget->batchSize));
            // A byte for each left row, cleared when a load first has a match for it.
            $unmatched = str_repeat('1', max(0, $lefts->count(0)));

            foreach ($latest === null ? $loads->numbers() : array_reverse($loads->numbers()) as $load) {
                $pass = $this->pass($lefts->read(0), $loads->read($load), $latest === null ? null : $unmatched);

                yield from $pass;

                $unmatched &= $pass->getReturn();
            }

            if ($this->layout->type->keepsUnmatchedLeft() || $this->layout->type === JoinType::left_semi) {
                $offset = 0;

                foreach ($lefts->read(0) as $rows) {
                    $flags = str_split(substr($unmatched, $offset, $rows->count()));
                    $offset += $rows->count();

                    yield BuildSide::leftOnly($this->layout, $rows, array_keys($flags, '1', true));
                }
            }
        } finally {
            $loads->clear();
            $lefts->clear();
        }
    }

    /**
     * @param iterable<Rows> $left
     * @param iterable<Rows> $load
     * @param ?string $open "1" for each left row that is to be joined; null for all
     * @return Generator<int, Rows, mixed, string> returns "1" for each left row without a match and "0" for the others
     */
    private function pass(iterable $left, iterable $load, ?string $open): Generator
    {
        $right = new BuildSide(
            $this->layout,
            Rows::concat($this->layout->right, new PhpBackend(), ...iterator_to_array($load, preserve_keys: false)),
        );
        $unmatched = '';

        foreach ($left as $rows) {
            $flags = array_fill(0, max(0, $rows->count()), '0');
            $joined = $open === null
                ? array_keys($flags)
                : array_keys(str_split(substr($open, strlen($unmatched), $rows->count())), '1', true);
            $probe = $right->probe($open === null ? $rows : $rows->gather($joined), isComplete: false);

            yield from $probe;

            foreach ($probe->getReturn() as $place) {
                $flags[$joined[$place]] = '1';
            }

            $unmatched .= implode('', $flags);
        }

        yield from $right->unmatched();

        return $unmatched;
    }

    /** @param iterable<Rows> $right */
    private function intake(iterable $right): Intake
    {
        return new Intake($right, $this->layout->right, $this->budget, BuildSide::bytesPerRow($this->layout));
    }

    private function sorted(Intake $right, SortColumn $by): Intake
    {
        $sort = new ExternalSort($this->layout->right, [$by], $this->budget);

        return $this->intake($sort->run(self::loads($right), new PhpBackend()));
    }

    /** @return Generator<int, Rows> */
    private static function loads(Intake $intake): Generator
    {
        while ($intake->hasMore()) {
            yield $intake->load();
        }
    }
}
