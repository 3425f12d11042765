<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\IO\Extractor\RejectLog;
use Flow\ETL\IO\Extractor\RejectTarget;
use Flow\ETL\IO\Extractor\RejectWriter;
use Flow\ETL\IO\Extractor\RowText;
use Flow\ETL\Operators\Constraint\Rule;
use Flow\ETL\Operators\Culprits;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Filesystem\Path\Address;
use Generator;

/**
 * Takes out the rows that break a rule. Earlier steps have put the outcome of each rule in a hidden column.
 *
 * @internal
 */
final class CheckStep extends SchemaKeepingStep
{
    private const WORDED_AT_ONCE = 256;

    /** @var list<int> the column of each rule */
    public readonly array $outcomes;

    /**
     * @param list<Rule> $rules
     * @param ?RejectTarget $target null if the first such row throws
     */
    public function __construct(
        Schema $schema,
        private readonly array $rules,
        public readonly ?RejectTarget $target,
    ) {
        parent::__construct($schema);
        $outcomes = [];

        foreach ($rules as $position => $rule) {
            $type = $schema->get(Hidden::rule($position))->type();
            $outcomes[] = ColumnKind::of($type) === ColumnKind::Boolean
                ? $schema->indexOf(Hidden::rule($position))
                : throw new InvalidArgumentException(
                    "check() needs conditions, but the rule \"{$rule->reason}\" gives {$type->toString()}. Compare it with something.",
                );
        }

        $this->outcomes = $outcomes;
    }

    /**
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    public function check(iterable $batches, ?RejectWriter $rejects): Generator
    {
        $seen = 0;

        foreach ($batches as $rows) {
            $passing = range(0, $rows->count() - 1);
            $failing = [];

            foreach ($this->outcomes as $index) {
                $failing += array_diff_key($passing, array_filter($rows->columnAt($index)->physicals()));
            }

            ksort($failing);
            $passing =
                $rejects === null && $failing !== []
                    ? array_slice($passing, 0, (int) array_key_first($failing))
                    : array_values(array_diff_key($passing, $failing));

            if ($rejects !== null && $failing !== []) {
                $this->reject($rows->gather(array_values($failing)), array_values($failing), $seen, $rejects);
            }

            if ($passing !== []) {
                yield $failing === [] ? $rows : $rows->gather($passing);
            }

            if ($rejects === null && $failing !== []) {
                throw $this->violation($rows->slice(count($passing), 1), $seen + count($passing));
            }

            $seen += $rows->count();
        }
    }

    /**
     * @param list<int> $positions of the failing rows in their batch
     * @param int $seen the rows before that batch
     */
    public function reject(Rows $failing, array $positions, int $seen, RejectWriter $rejects): void
    {
        $visible = $failing->select(...Hidden::without($this->schema->names()));
        $given = count(array_filter(
            $positions,
            static fn(int $position): bool => ($seen + $position) < $rejects->checkedRows,
        ));
        $rejects->checkedRows = max($rejects->checkedRows, $seen + (int) end($positions) + 1);

        for ($from = $given; $from < $failing->count(); $from += self::WORDED_AT_ONCE) {
            $count = min(self::WORDED_AT_ONCE, $failing->count() - $from);
            $notes = $this->notes($failing->slice($from, $count));

            foreach ($visible->slice($from, $count)->jsonSerialize() as $row => $values) {
                [$uri, $offset, $line, $broken] = $notes[$row];
                $rejects->put(
                    [$uri, $offset ?? ($seen + $positions[$from + $row] + 1), $line],
                    Rule::reasons($broken),
                    RowText::json($values),
                    array_values(array_map(
                        RowText::field(...),
                        is_array($values) ? $values : get_object_vars($values),
                    )),
                );
            }
        }
    }

    public function writer(RejectLog $log, Backend $backend): ?RejectWriter
    {
        return $this->target === null ? null : $log->forCheck($this->target, $backend);
    }

    /** @param Rows $failing of which the first is named */
    public function violation(Rows $failing, int $rowIndex): ConstraintViolationException
    {
        $row = $failing->take(1);
        [$uri, $_, $line, $broken] = $this->notes($row)[0];
        $read = array_filter(
            array_unique(array_merge(...array_map(static fn(Rule $rule): array => $rule->columns, $broken))),
            $this->schema->has(...),
        );
        $values = mb_strimwidth(RowText::json($row->select(...$read)->jsonSerialize()[0]), 0, 200, '…');
        $file = $uri === null ? null : '"' . Address::shown($uri) . '"';
        $place = match (true) {
            $file === null => 'it',
            $line === null => "a row of {$file}",
            default => "line {$line} of {$file}",
        };

        $violation = new ConstraintViolationException(
            Rule::reasons($broken),
            $place
            . ($read === [] ? ' does not meet it' : " has {$values}")
            . '. To set such rows aside, give check() a loader as rejects.',
            $rowIndex,
        );

        return Culprits::note($violation, $this);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        throw new InvalidLogicException('A check needs the rejects of its run, so an engine has to call check().');
    }

    public function label(): string
    {
        return 'Transformer: CheckTransformer';
    }

    /** @return list<array{?string, ?int, ?int, list<Rule>}> each row's place, and the rules that it breaks */
    private function notes(Rows $failing): array
    {
        $notes = [];

        /** @var array<string, mixed> $row */
        foreach ($failing->select(...array_filter($this->schema->names(), Hidden::is(...)))->toArray() as $row) {
            $isBroken = static fn(int $position): bool => $row[Hidden::rule($position)] !== true;
            $notes[] = [
                $row[Hidden::URI] ?? null,
                $row[Hidden::OFFSET] ?? null,
                $row[Hidden::LINE] ?? null,
                array_values(array_filter($this->rules, $isBroken, ARRAY_FILTER_USE_KEY)),
            ];
        }

        /** @var list<array{?string, ?int, ?int, list<Rule>}> */
        return $notes;
    }
}
