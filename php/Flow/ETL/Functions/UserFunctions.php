<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\Types\Types;
use Throwable;

/**
 * Runs a user's own ScalarFunction and checks its answer, since later steps trust column types.
 *
 * @internal
 */
final class UserFunctions
{
    /** @return list<mixed> */
    public static function evaluate(ScalarFunction $function, Batch $batch): array
    {
        if ($batch->count === 0) {
            return [];
        }

        $rows = $batch->visibleRows();

        try {
            $values = self::call($function, $rows, $batch->backend);
        } catch (Throwable $failure) {
            $values = self::upToFailure($function, $rows, $batch, $failure);
        }

        $null = Expressions::isNullable($function) ? false : array_search(null, $values, true);

        if ($null !== false) {
            $name = Expressions::shortName($function);
            $batch->fail($null, "{$name} gave null. Make its returns() an optional type.");
        }

        return $values;
    }

    /**
     * Asks again row by row, since the rows before the bad one must flow on whatever the batch size is.
     *
     * @return list<mixed>
     */
    private static function upToFailure(ScalarFunction $function, Rows $rows, Batch $batch, Throwable $failure): array
    {
        $values = [];

        for ($row = 0; $row < $rows->count(); $row++) {
            try {
                $values[] = self::call($function, $rows->slice($row, 1), $batch->backend)[0];
            } catch (Throwable $thrown) {
                $batch->fail(
                    $row,
                    $thrown instanceof EvaluationException ? $thrown->reason : $thrown,
                    $thrown->getPrevious(),
                );

                return $values;
            }
        }

        $batch->fail(0, $failure);

        return [];
    }

    /** @return list<mixed> */
    private static function call(ScalarFunction $function, Rows $rows, Backend $backend): array
    {
        $column = $function->eval($rows, $backend);
        $declared = Types::bare($function->returns());
        $name = Expressions::shortName($function);

        if ($column->count() !== $rows->count()) {
            throw new InvalidLogicException("{$name}::eval() must return one value for each row.");
        }

        if (!Types::equal($column->type(), $declared)) {
            throw new InvalidLogicException(
                "{$name}::eval() returned a column of {$column
                    ->type()
                    ->toString()}, but its returns() says {$declared->toString()}.",
            );
        }

        return $column->physicals();
    }
}
