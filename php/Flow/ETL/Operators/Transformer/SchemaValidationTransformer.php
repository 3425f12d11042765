<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Foundation\Exception\SchemaValidationException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;
use Generator;

/**
 * Checks the columns when the plan is bound. An inferred column is nullable whether or not it holds a null, so
 * where none is expected, the rows decide.
 *
 * @internal
 */
final class SchemaValidationTransformer extends SchemaKeepingStep
{
    /** @var list<string> the columns whose rows decide */
    public readonly array $required;

    public function __construct(Schema $schema, Schema $expected, SchemaValidator $validator)
    {
        parent::__construct($schema);
        $given = $schema;
        $required = [];

        foreach ($schema->all() as $column) {
            if ($column->isNullable() && $expected->findDefinition($column->name())?->isNullable() === false) {
                $given = $given->put($column->makeNullable(false));
                $required[] = $column->name();
            }
        }

        $result = $validator->validate($expected, $given);

        if (!$result->isValid()) {
            throw SchemaValidationException::refused(Expressions::shortName($validator), $result->toString());
        }

        // A validator of the user's own may not mind nulls.
        $this->required = array_values(array_filter(
            $required,
            static fn(string $name): bool => !$validator
                ->validate($expected, $given->put($schema->get($name)))
                ->isValid(),
        ));
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $seen = 0;

        foreach ($batches as $rows) {
            $outcome = $this->check($rows, $seen);
            [$rows, $failure] = [$outcome->rows, $outcome->failure];
            $seen += $rows->count();

            if (!$rows->isEmpty()) {
                yield $rows;
            }

            if ($failure !== null) {
                throw $failure;
            }
        }
    }

    /** The rows before the first null that is not expected. */
    public function check(Rows $rows, int $firstRowIndex): Outcome
    {
        $failure = null;

        foreach ($this->required as $name) {
            if ($rows->column($name)->nullCount() > 0) {
                $rows = $rows->take((int) array_search(null, $rows->column($name)->physicals(), true));
                $failure = SchemaValidationException::unexpectedNull($name, $firstRowIndex + $rows->count());
            }
        }

        return new Outcome($rows, failure: $failure);
    }

    public function label(): string
    {
        return 'Transformer: SchemaValidationTransformer';
    }
}
