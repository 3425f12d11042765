<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

final class UnsupportedUnionTypeException extends InvalidArgumentException
{
    /** @internal */
    public static function of(string $type): self
    {
        return new self(sprintf(
            'A column holds one type, or one type and null, so it cannot be %s. Use string or json for mixed values.',
            $type,
        ));
    }
}
