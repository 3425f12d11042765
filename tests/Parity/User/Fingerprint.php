<?php

declare(strict_types=1);

namespace Flow\Tests\Parity\User;

use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\ScalarFunctionChain;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\Tests\Parity\Plain;
use Flow\Types\Type;

use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_string;

/** A user's function: the values of its operands as text, or without operands those of the whole row. */
final class Fingerprint implements ScalarFunction
{
    use ScalarFunctionChain;

    /** @param list<ScalarFunction> $operands */
    public function __construct(
        private readonly array $operands = [],
        private readonly bool $rounds = false,
    ) {}

    public function eval(Rows $rows, Backend $backend): Column
    {
        $columns = array_map(static fn($operand) => $operand->eval($rows, $backend)->values(), $this->operands);
        $result = $backend->builder(str_schema('fingerprint'));

        foreach ($rows->toArray() as $index => $row) {
            $values = $columns === [] ? $row : array_column($columns, $index);
            $result->append(bin2hex(serialize(Plain::of($values, $this->rounds))));
        }

        return $result->finish();
    }

    public function returns(): Type
    {
        return type_string();
    }

    public function children(): array
    {
        return $this->operands;
    }

    public function withChildren(array $children): static
    {
        return new self($children, $this->rounds);
    }

    public function resolved(): bool
    {
        return array_filter($this->operands, static fn($operand) => !$operand->resolved()) === [];
    }

    public function deterministic(): bool
    {
        return true;
    }
}
