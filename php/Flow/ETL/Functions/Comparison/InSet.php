<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Kernels\Keys;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Types;

/**
 * `isIn()` against constants.
 *
 * @internal
 */
final class InSet extends BuiltinFunction
{
    /** @var ?array<array-key, true> made on first use, which a native run may never come to */
    private ?array $lookup = null;

    /**
     * @param list<mixed> $members physical values of the operand's type, none of them null
     * @param bool $hasNull whether null was a candidate, which turns every miss into null
     */
    private function __construct(
        public readonly ScalarFunction $operand,
        public readonly array $members,
        public readonly bool $hasNull,
    ) {
        $this->nest();
    }

    /** @param list<mixed> $candidates */
    public static function of(ScalarFunction $operand, array $candidates): self
    {
        $type = Expressions::type($operand);
        $members = [];

        /** @var scalar|array<array-key, mixed>|null $candidate */
        foreach ($candidates as $candidate) {
            if ($type instanceof DecimalType && is_string($candidate)) {
                // A number that the column cannot hold matches no row.
                $candidate = $type->isValid($candidate) ? $type->cast($candidate) : null;
            }

            if ($candidate !== null) {
                $members[] = $candidate;
            }
        }

        return new self($operand, $members, in_array(null, $candidates, true));
    }

    public function evaluate(Batch $batch): array
    {
        $this->lookup ??= array_fill_keys(
            array_map(strval(...), Keys::of(Expressions::type($this->operand), $this->members)),
            true,
        );
        $lookup = $this->lookup;
        $miss = $this->hasNull ? null : false;
        $results = [];

        foreach (Keys::of(Expressions::type($this->operand), $batch->evaluate($this->operand)) as $key) {
            $results[] = $key === null ? null : $lookup[$key] ?? $miss;
        }

        return $results;
    }

    public function returns(): Type
    {
        return $this->hasNull ? Types::optional(new BooleanType()) : $this->nullWithOperands(new BooleanType());
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->members, $this->hasNull);
    }
}
