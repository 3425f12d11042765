<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Floe\Exception\IncompatibleSchemaException;
use Flow\Types\TypeMerger;
use Flow\Types\Types;

/** @internal Puts the columns of rows in the order of a file's schema. It changes no value. */
final readonly class Fit
{
    /** @param list<string> $leftOut columns that the rows may have and the file does not store */
    public function __construct(
        public Schema $schema,
        private array $leftOut,
        private string $uri,
    ) {}

    public function check(Schema $given): void
    {
        foreach (array_diff($given->names(), $this->schema->names(), $this->leftOut) as $extra) {
            throw IncompatibleSchemaException::extra($this->uri, $extra);
        }

        foreach ($this->schema->all() as $column) {
            $found = $given->findDefinition($column->name());

            if ($found === null && !$column->isNullable()) {
                throw IncompatibleSchemaException::missing($this->uri, $column->name());
            }

            [$from, $to] = [($found ?? $column)->type(), $column->type()];

            // The file's type may allow more, such as null elements or more digits, as long as values mean the same.
            if (
                !Types::equal($from, $to)
                && !(Physical::sameLayout($from, $to) && Types::equal(TypeMerger::common($to, $from) ?? $from, $to))
            ) {
                throw IncompatibleSchemaException::otherType($this->uri, $column, $found ?? $column);
            }
        }
    }

    /** @return list<list<mixed>> */
    public function columns(Rows $rows, int $firstRow): array
    {
        $given = $rows->schema();
        $this->check($given);
        $columns = [];
        $firstNulls = [];

        foreach ($this->schema->all() as $column) {
            $physicals = $given->has($column->name())
                ? $rows->columnAt($given->indexOf($column->name()))->physicals()
                : array_fill(0, max($rows->count(), 0), null);
            $row = $column->isNullable() ? false : array_search(null, $physicals, true);
            $firstNulls += $row === false ? [] : [$row => $column->name()];
            $columns[] = $physicals;
        }

        ksort($firstNulls);

        foreach ($firstNulls as $row => $name) {
            throw IncompatibleSchemaException::nullAt($this->uri, $name, $firstRow + $row);
        }

        return $columns;
    }
}
