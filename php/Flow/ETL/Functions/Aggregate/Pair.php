<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Closure;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Number\NumberInText;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Shorthand;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Native\FloatType;

/**
 * The two operands of an aggregate, as the one structure that it reads.
 *
 * @internal
 */
final class Pair extends Shorthand
{
    /** @param 'corr'|'min_by'|'max_by' $function */
    private function __construct(
        private readonly string $function,
        private readonly ScalarFunction $first,
        private readonly ScalarFunction $second,
    ) {
        $this->nest();
    }

    /**
     * The result is named after the first operand, as that of an aggregate with one is.
     *
     * @param 'corr'|'min_by'|'max_by' $function
     * @param Closure(Reference): ColumnAggregate $make
     */
    public static function aggregate(string $function, mixed $first, mixed $second, Closure $make): AggregateExpression
    {
        $first = Expressions::ofColumn($first);
        $aggregate = AggregateExpression::of(
            $function,
            new self($function, $first, Expressions::ofColumn($second)),
            $make,
        );
        $name = Expressions::alias($first) ?? ($first instanceof Reference ? "{$first->name()}_{$function}" : null);

        return $name === null ? $aggregate : $aggregate->as($name);
    }

    public function settle(): ScalarFunction
    {
        if ($this->function === 'corr') {
            return Items::structure(array_map(self::number(...), $this->children()))->settle();
        }

        TypeErrors::requireOrder("{$this->function}()", $this->second);

        return Items::structure($this->children())->settle();
    }

    public function children(): array
    {
        return [$this->first, $this->second];
    }

    public function withChildren(array $children): static
    {
        return new self($this->function, $children[0], $children[1]);
    }

    public function toString(): string
    {
        return Expressions::print($this->first) . ', ' . Expressions::print($this->second);
    }

    private static function number(ScalarFunction $operand): ScalarFunction
    {
        TypeErrors::requireUnambiguous($operand);

        if (Expressions::kind($operand) === ColumnKind::String) {
            return new NumberInText($operand, 'corr()');
        }

        Coercion::numberKind('corr()', $operand);

        return Cast::implicit($operand, new FloatType());
    }
}
