from designkit.faces.sides import is_look as is_look
from designkit.faces.sides import template_name as template_name
