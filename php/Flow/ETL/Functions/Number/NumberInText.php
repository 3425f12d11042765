<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Value\Preview;

/**
 * The float that an aggregate takes a text for. It converts as a cast does, and says more when it cannot.
 *
 * @internal
 */
final class NumberInText extends BuiltinFunction
{
    public function __construct(
        public readonly ScalarFunction $text,
        private readonly string $user,
    ) {
        $this->nest();
    }

    public function evaluate(Batch $batch): array
    {
        $float = new FloatType();

        return $batch->map($this->text, $batch->evaluate($this->text), function (mixed $text) use ($float): float {
            try {
                return $float->cast($text);
            } catch (CastingException) {
                throw new EvaluationException(sprintf(
                    "%s needs numbers, but got %s. Correct it, name it in the reader's withNullValues(), or turn all such text into null with optional(...->cast('float')).",
                    $this->user,
                    Preview::of($text),
                ));
            }
        });
    }

    public function canFail(): bool
    {
        return true;
    }

    public function returns(): Type
    {
        return $this->nullWithOperands(new FloatType());
    }

    public function children(): array
    {
        return [$this->text];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->user);
    }
}
