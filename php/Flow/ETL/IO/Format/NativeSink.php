<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Loader\WriteLayout;
use Flow\Native\Shape;

/**
 * A file loader whose files the engine can write by itself.
 *
 * @internal
 */
interface NativeSink
{
    /** @return !Shape::FormatOptions|string the format and its options, or why PHP has to write */
    public function nativeFormat(WriteLayout $layout): array|string;
}
