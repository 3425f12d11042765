<?php

declare(strict_types=1);

namespace Flow\Types\Exception;

use Flow\Types\Type;
use Flow\Types\Value\Preview;

final class CastingException extends Exception
{
    /** @internal */
    public function __construct(
        public readonly mixed $value,
        public readonly Type $type,
        string $reason = '',
    ) {
        parent::__construct(sprintf(
            'Cannot cast %s to %s%s.',
            Preview::of($value),
            $type->toString(),
            $reason === '' ? '' : ": {$reason}",
        ));
    }
}
