<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Closure;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Transformer;

/** A write that gets the frame's rows after a transformation of its own. The frame goes on unchanged. */
final class Branch
{
    /** @internal */
    public function __construct(
        /** @internal */
        public readonly Transformer|Transformation|Closure $transformer,
        /** @internal */
        public readonly Loader|self|Transactional $write,
    ) {}
}
