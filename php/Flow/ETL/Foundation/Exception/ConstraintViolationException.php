<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

final class ConstraintViolationException extends RuntimeException
{
    /**
     * @internal
     * @param int $rowIndex position in the whole input of `constrain()`, from 0
     */
    public function __construct(
        public readonly string $constraint,
        public readonly string $violation,
        public readonly int $rowIndex,
    ) {
        parent::__construct("Row {$rowIndex} violates \"{$constraint}\": {$violation}");
    }
}
