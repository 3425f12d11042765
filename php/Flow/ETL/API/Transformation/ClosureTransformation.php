<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use ReflectionFunction;

/**
 * A user's closure from a frame to a frame.
 *
 * @internal
 */
final class ClosureTransformation implements Transformation
{
    private const NEEDS = 'with() and to_transformation() need a closure such as fn (DataFrame $frame) => $frame->limit(1)';

    public function __construct(
        private readonly Closure $closure,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        $first = (new ReflectionFunction($this->closure))->getParameters()[0] ?? null;

        if ((string) $first?->getType() === 'array') {
            throw new InvalidArgumentException(self::NEEDS
            . ', but this one takes an array. Give a closure of a row to map().');
        }

        /** @var mixed $result */
        $result = ($this->closure)($dataFrame);

        return $result instanceof DataFrame
            ? $result
            : throw new InvalidArgumentException(
                self::NEEDS . ', but this one returned ' . get_debug_type($result) . '.',
            );
    }
}
