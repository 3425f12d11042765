<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Closure;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;

/**
 * The operands of a row function. A kernel takes some as expressions and others as constants.
 *
 * @internal
 */
final class Operands
{
    /** @param Closure(ScalarFunction): !Shape::Expr $encode */
    public function __construct(
        private readonly RowFunction $function,
        private readonly Closure $encode,
    ) {}

    /**
     * @return !Shape::Expr
     *
     * @throws NoKernel
     */
    public function at(int $position): array
    {
        return $this->encode($this->function->operands[$position]);
    }

    /** @return list<!Shape::Expr> */
    public function all(): array
    {
        return array_map($this->encode(...), $this->function->operands);
    }

    /** @return !Shape::Expr */
    public function cast(int $position, Type $type): array
    {
        return CastEncoder::encode($this->type($position), $type, $this->at($position));
    }

    /** @return !Shape::Expr for an expression that stands in for an operand */
    public function encode(ScalarFunction $operand): array
    {
        return ($this->encode)($operand);
    }

    public function type(int $position): Type
    {
        return Expressions::type($this->function->operands[$position]);
    }

    public function kind(int $position): ColumnKind
    {
        return ColumnKind::of($this->type($position));
    }

    /** Null unless the operand is a literal text. */
    public function text(int $position): ?string
    {
        $constant = $this->constant($position);

        return is_string($constant) ? $constant : null;
    }

    /** @return scalar|array<array-key, mixed>|null the physical value, or null unless the operand is a literal */
    public function constant(int $position): int|float|bool|string|array|null
    {
        $operand = $this->function->operands[$position] ?? null;

        /** @var scalar|array<array-key, mixed>|null */
        return $operand instanceof Literal ? $operand->physical : null;
    }
}
