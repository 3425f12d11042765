<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Operators\BoundStep;
use Flow\ETL\Operators\Transformer\AddRowIndex\StartFrom;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\IntegerType;

/** Numbers the rows in a new column, or in place of one of that name. */
final class AddRowIndexTransformer implements Stateful
{
    private int $next;

    public function __construct(
        /** @internal */
        public readonly string $column = 'index',
        /** @internal */
        public readonly StartFrom $startFrom = StartFrom::ZERO,
    ) {
        $this->next = $startFrom->value;
    }

    public function bind(Schema $input): BoundStep
    {
        return new BoundStep($this, $this->output($input));
    }

    public function fresh(): self
    {
        return new self($this->column, $this->startFrom);
    }

    public function transform(Rows $rows, Backend $backend): Rows
    {
        $output = $this->output($rows->schema());
        $numbers = $rows->isEmpty() ? [] : range($this->next, $this->next + $rows->count() - 1);
        $this->next += $rows->count();
        $columns = $rows->columnList();
        array_splice($columns, $output->indexOf($this->column), 1, [$backend->column(new IntegerType(), $numbers)]);

        return Rows::of($output, $columns, $rows->count());
    }

    private function output(Schema $input): Schema
    {
        return $input->put(new Definition($this->column, new IntegerType()));
    }
}
