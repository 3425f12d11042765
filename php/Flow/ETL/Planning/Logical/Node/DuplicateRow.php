<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Number\DecimalLiterals;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Operators\Transformer\DuplicateRowTransformer;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;
use Flow\Types\Type\Logical\DecimalType;

/** @internal */
final class DuplicateRow implements Node
{
    /** @param list<WithColumn> $edits */
    public function __construct(
        public readonly ScalarFunction $condition,
        public readonly array $edits,
    ) {}

    public function details(): array
    {
        return (
            $this->edits === []
                ? []
                : [
                    'Changes columns: '
                    . implode(', ', array_map(static fn(WithColumn $edit): string => $edit->name, $this->edits)),
                ]
        );
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        TypeErrors::requireNoExpand('duplicateRow()', $this->condition);
        $edited = $input;
        $edits = [];

        foreach ($this->edits as $edit) {
            TypeErrors::requireNoExpand('duplicateRow()', $edit->function);
            $step = new ScalarFunctionTransformer($edited, $edit->column, self::fitted($edit, $input, $edited));
            $edits[] = $step;
            $edited = $step->output();
        }

        return [new DuplicateRowTransformer($input, $this->condition, $edits)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        $needed = [...$wanted, ...(Expressions::columns($this->condition) ?? $input->names())];

        foreach ($this->edits as $edit) {
            array_push($needed, $edit->name, ...Expressions::columns($edit->function) ?? $input->names());
        }

        $needed = array_values(array_intersect($input->names(), $needed));

        // Without any column in the input, the new ones would not turn nullable.
        return $needed === [] ? array_slice($input->names(), 0, 1) : $needed;
    }

    /** The copies share a column with their originals, so a literal is read as the decimal that those are. */
    private static function fitted(WithColumn $edit, Schema $input, Schema $edited): ScalarFunction
    {
        return $input->has($edit->name) && $input->get($edit->name)->type() instanceof DecimalType
            ? DecimalLiterals::read(Expressions::bind($edit->function, $edited)) ?? $edit->function
            : $edit->function;
    }
}
