<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

/**
 * A native source or sink whose format has a class in the extension. A format needs none.
 *
 * @internal
 */
interface HasNativeHandle
{
    /** @param string $options the format's, in JSON */
    public function nativeHandle(string $options): object;
}
