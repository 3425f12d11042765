<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\StringType;

/** @internal */
final class StartsWith extends BuiltinFunction implements Infix
{
    public function __construct(
        public readonly ScalarFunction $haystack,
        public readonly ScalarFunction $needle,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        return $this->withChildren(array_map(
            static fn(ScalarFunction $operand): ScalarFunction => match (Expressions::kind($operand)) {
                ColumnKind::String, ColumnKind::Binary, ColumnKind::Null => Cast::implicit($operand, new StringType()),
                default => throw TypeErrors::operand('startsWith()', 'text', $operand),
            },
            $this->children(),
        ));
    }

    public function evaluate(Batch $batch): array
    {
        /** @var list<?string> $haystacks */
        $haystacks = $batch->evaluate($this->haystack);
        $results = [];

        /** @var ?string $needle */
        foreach ($batch->cut($batch->evaluate($this->needle)) as $row => $needle) {
            $haystack = $haystacks[$row];
            $results[] = $haystack === null || $needle === null ? null : \str_starts_with($haystack, $needle);
        }

        return $results;
    }

    public function returns(): Type
    {
        return $this->nullWithOperands(new BooleanType());
    }

    public function children(): array
    {
        return [$this->haystack, $this->needle];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $children[1]);
    }

    public function toString(): string
    {
        return Expressions::printOperand($this->haystack) . ' STARTS WITH ' . Expressions::printOperand($this->needle);
    }
}
