<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use Flow\Types\Type;
use Stringable;

/**
 * Stands for a document or an element where that would be serialized, which PHP refuses.
 *
 * @internal
 */
final readonly class StoredMarkup implements Stringable
{
    public function __construct(
        public Type $type,
        private string $text,
    ) {}

    public function __toString(): string
    {
        return $this->text;
    }
}
