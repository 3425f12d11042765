<?php

declare(strict_types=1);

namespace Flow\Filesystem\Bridge\AsyncAWS;

use Flow\Filesystem\Objects\BlockOptions;

final class Options extends BlockOptions {}
