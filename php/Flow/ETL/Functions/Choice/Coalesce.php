<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Choice;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\CommonType;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\Types\Type;
use Flow\Types\Types;

/**
 * The first operand that is not null. Each is evaluated only for the rows that are still null.
 *
 * @internal
 */
final class Coalesce extends BuiltinFunction
{
    /** @var non-empty-list<ScalarFunction> */
    public readonly array $operands;

    public function __construct(mixed ...$operands)
    {
        $this->operands = $operands === []
            ? throw new InvalidArgumentException('coalesce() needs at least one value.')
            : array_map(Expressions::of(...), array_values($operands));
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $last = count($this->operands) - 1;
        $tried = array_map(DateParsing::tentative(...), array_slice($this->operands, 0, $last));

        return new self(...CommonType::cast('coalesce()', [...$tried, $this->operands[$last]]));
    }

    public function evaluate(Batch $batch): array
    {
        $values = array_fill(0, $batch->count, null);

        foreach ($this->operands as $operand) {
            $open = array_keys($batch->cut($values), null, true);

            /** @var mixed $value */
            foreach ($batch->evaluateAt($operand, $open) as $index => $value) {
                $values[$open[$index]] = $value;
            }

            $values = array_values($values);
        }

        return $values;
    }

    public function returns(): Type
    {
        $type = CommonType::shared($this->operands);

        return array_filter($this->operands, Expressions::isNullable(...)) === $this->operands
            ? Types::optional($type)
            : $type;
    }

    public function children(): array
    {
        return $this->operands;
    }

    public function withChildren(array $children): static
    {
        return new self(...$children);
    }
}
