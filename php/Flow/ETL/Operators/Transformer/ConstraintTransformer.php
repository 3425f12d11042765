<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\Constraint\ColumnConstraint;
use Flow\ETL\Operators\Culprits;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\SeesBatches;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
final class ConstraintTransformer extends SchemaKeepingStep implements SeesBatches
{
    /** @param list<Constraint> $constraints */
    public function __construct(
        Schema $schema,
        private readonly array $constraints,
    ) {
        parent::__construct($schema);
        // Unknown columns fail here, at planning.
        $this->start();
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $constraints = $this->start();
        $seen = 0;

        foreach ($batches as $rows) {
            $failure = null;

            // Each constraint sees only the rows before the earliest violation so far.
            foreach ($constraints as $constraint) {
                $index = $rows->isEmpty() ? null : $constraint->firstViolation($rows);

                if ($index !== null) {
                    $failure = new ConstraintViolationException(
                        $constraint->toString(),
                        $constraint->violation($rows, $index),
                        $seen + $index,
                    );
                    $rows = $rows->take($index);
                }
            }

            $seen += $rows->count();

            if (!$rows->isEmpty()) {
                yield $rows;
            }

            if ($failure !== null) {
                throw Culprits::note($failure, $this);
            }
        }
    }

    public function label(): string
    {
        return 'Transformer: ConstraintTransformer';
    }

    /** @return list<Constraint> */
    private function start(): array
    {
        return array_map(fn(Constraint $constraint): Constraint => $constraint instanceof ColumnConstraint
            ? $constraint->start($this->schema)
            : $constraint, $this->constraints);
    }
}
